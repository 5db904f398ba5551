# A project of its own, which adds an observer to an installed weftsim.
cmake_minimum_required(VERSION 3.21)
project(reuse LANGUAGES CXX)

find_package(weftsim 0.1 REQUIRED)

weftsim_add_plugin(reuse SOURCES reuse_distance.cpp)
