# A project that builds weftsim itself, with the plug-in next door: nothing needs to be installed.
#   cmake -S . -B build -DWEFTSIM_URL=file:///path/to/weftsim && cmake --build build
cmake_minimum_required(VERSION 3.24)
project(study LANGUAGES CXX)

set(WEFTSIM_URL "" CACHE STRING "The git repository of weftsim")
set(WEFTSIM_TAG main CACHE STRING "Its branch, tag or commit")
if(NOT WEFTSIM_URL)
  message(FATAL_ERROR "Name weftsim's git repository with -DWEFTSIM_URL=URL")
endif()

include(FetchContent)
FetchContent_Declare(weftsim GIT_REPOSITORY ${WEFTSIM_URL} GIT_TAG ${WEFTSIM_TAG} OVERRIDE_FIND_PACKAGE)
FetchContent_MakeAvailable(weftsim)

add_subdirectory(${weftsim_SOURCE_DIR}/examples/plugin plugin)
