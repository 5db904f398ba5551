# A project of its own, which adds a policy and a workload to an installed weftsim.
cmake_minimum_required(VERSION 3.21)
project(thrash LANGUAGES CXX)

find_package(weftsim 0.1 REQUIRED)

weftsim_add_plugin(thrash
  SOURCES bimodal.cpp rescan.cpp
  KERNELS rescan.cu
  LISTINGS listings)
