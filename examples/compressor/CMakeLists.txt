# A project of its own, which adds a link compressor to an installed weftsim.
cmake_minimum_required(VERSION 3.21)
project(compressor LANGUAGES CXX)

find_package(weftsim 0.1 REQUIRED)

weftsim_add_plugin(compressor SOURCES dictionary.cpp)
