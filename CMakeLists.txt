cmake_minimum_required(VERSION 3.21)
project(weftsim VERSION 0.1.0 LANGUAGES CXX)

option(WEFT_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
option(WEFT_CUDA "Use a CUDA toolkit, if there is one" ON)
option(WEFT_WERROR "Treat warnings as errors" OFF)
option(WEFT_SANITIZE "Build with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)
option(WEFT_WHOLE_PARTS "Compile each target as one unit: quicker from scratch, slower after an edit" OFF)

if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  if(PROJECT_IS_TOP_LEVEL)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
  else()
    add_compile_options(-O3 -DNDEBUG)  # The build type is the outer project's to choose.
  endif()
endif()

list(PREPEND CMAKE_MODULE_PATH ${PROJECT_SOURCE_DIR}/tools/cmake)
include(Dependencies)
include(Parts)
include(AddPlugin)

add_subdirectory(sim)
add_subdirectory(models)
add_subdirectory(workloads)
add_subdirectory(tools)

if(WEFT_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
if(PROJECT_IS_TOP_LEVEL)
  include(Package)
endif()
