# What find_package(weftsim) gives: the library for plug-ins, the programs, and weftsim_add_plugin.
# With COMPONENTS systemc, it also finds SystemC, for an sc_main of the user's own.
if(CMAKE_VERSION VERSION_LESS 3.21)
  set(weftsim_FOUND FALSE)
  set(weftsim_NOT_FOUND_MESSAGE "weftsim needs CMake 3.21 or later")
  return()
endif()
include(${CMAKE_CURRENT_LIST_DIR}/AddPlugin.cmake)
if(systemc IN_LIST weftsim_FIND_COMPONENTS AND NOT TARGET weftsim::systemc)
  include(${CMAKE_CURRENT_LIST_DIR}/SystemC.cmake)
  add_library(weftsim::systemc ALIAS weft_systemc)
endif()
if(TARGET weftsim::weftsim)
  return()
endif()

# Where /lib is a link to /usr/lib, this file may have been found through it.
get_filename_component(weftsim_PREFIX ${CMAKE_CURRENT_LIST_DIR} REALPATH)
get_filename_component(weftsim_PREFIX ${weftsim_PREFIX}/../../.. ABSOLUTE)

add_library(weftsim::weftsim SHARED IMPORTED)
set_target_properties(weftsim::weftsim PROPERTIES
                      IMPORTED_LOCATION ${weftsim_PREFIX}/lib/weftsim/libweftsim.so
                      IMPORTED_SONAME libweftsim.so
                      INTERFACE_INCLUDE_DIRECTORIES ${weftsim_PREFIX}/include/weftsim
                      INTERFACE_COMPILE_FEATURES cxx_std_20)
add_executable(weftsim::program IMPORTED)
set_target_properties(weftsim::program PROPERTIES IMPORTED_LOCATION ${weftsim_PREFIX}/bin/weftsim)
add_executable(weftsim::listing IMPORTED)
set_target_properties(weftsim::listing PROPERTIES IMPORTED_LOCATION ${weftsim_PREFIX}/bin/weftsim-listing)
