# A program that needs one library, through that a second, and opens a third by itself.
add_library(weft-inner SHARED inner.cpp)
add_library(weft-outer SHARED outer.cpp)
target_link_libraries(weft-outer PRIVATE weft-inner)
add_executable(weftsim-loader loader.cpp)
target_link_libraries(weftsim-loader PRIVATE weft-outer ${CMAKE_DL_LIBS})
add_dependencies(weftsim-tests weftsim-loader)
