# A project of its own, which adds a prefetcher to an installed weftsim.
cmake_minimum_required(VERSION 3.21)
project(prefetcher LANGUAGES CXX)

find_package(weftsim 0.1 REQUIRED)

weftsim_add_plugin(prefetcher SOURCES next_line.cpp)
