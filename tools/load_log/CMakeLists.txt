# The dynamic linker loads this into every process of a sweep's point, so it needs only the C library.
add_library(weft_load_log MODULE load_log.cpp)
target_include_directories(weft_load_log PRIVATE ${PROJECT_SOURCE_DIR})
target_compile_options(weft_load_log PRIVATE -fno-sanitize=all -fno-exceptions)
target_link_options(weft_load_log PRIVATE -fno-sanitize=all -nodefaultlibs)
target_link_libraries(weft_load_log PRIVATE c)
set_target_properties(weft_load_log PROPERTIES OUTPUT_NAME weftsim-load-log)
install(TARGETS weft_load_log LIBRARY DESTINATION lib/weftsim)
add_dependencies(weftsim weft_load_log)
