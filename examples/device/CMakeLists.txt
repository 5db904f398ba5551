# A project of its own, which has an installed weftsim as one of its SystemC modules.
cmake_minimum_required(VERSION 3.21)
project(device LANGUAGES CXX)

find_package(weftsim 0.1 REQUIRED COMPONENTS systemc)

add_executable(sensor main.cpp)
target_link_libraries(sensor PRIVATE weftsim::weftsim weftsim::systemc)
weftsim_add_kernels(sensor KERNELS brightest.cu LISTINGS listings)
target_compile_definitions(sensor PRIVATE KERNELS="${CMAKE_CURRENT_BINARY_DIR}/sensor.kernels")
