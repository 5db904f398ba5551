# The target weft_systemc, for weftsim itself and for those who embed it.
find_package(PkgConfig REQUIRED)
pkg_check_modules(systemc REQUIRED systemc)
add_library(weft_systemc INTERFACE IMPORTED GLOBAL)
target_include_directories(weft_systemc INTERFACE ${systemc_INCLUDE_DIRS})
# By name: given a path, CMake would warn of the same library's copy in an installed weftsim.
target_link_directories(weft_systemc INTERFACE ${systemc_LIBRARY_DIRS})
target_link_libraries(weft_systemc INTERFACE ${systemc_LIBRARIES})

# SystemC only links with code that claims the language standard that the library was built with.
# The library has that standard in the name of a symbol.
list(GET systemc_LINK_LIBRARIES 0 systemc_library)
file(STRINGS ${systemc_library} systemc_api REGEX "sc_api_version_[0-9_]+cxx[0-9]+" LIMIT_COUNT 1)
if(systemc_api MATCHES "cxx([0-9]+)")
  target_compile_definitions(weft_systemc INTERFACE SC_CPLUSPLUS=${CMAKE_MATCH_1}L)
endif()
# SystemC 2 needs SC_HAS_PROCESS, of which SystemC 3 warns.
if(systemc_VERSION VERSION_GREATER_EQUAL 3)
  target_compile_definitions(weft_systemc INTERFACE SC_ALLOW_DEPRECATED_IEEE_API)
endif()
