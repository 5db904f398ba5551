add_library(weft_models OBJECT)
weft_add_sources(weft_models base critical_path interconnect queue vm paging gpu host region energy observers platform)
weft_add_sources(weft_models memory parts TOGETHER)
target_link_libraries(weft_models PUBLIC weft_sim weft_systemc Boost::headers PRIVATE PkgConfig::highway)
if(CMAKE_SYSTEM_PROCESSOR STREQUAL "x86_64")
  target_compile_options(weft_models PRIVATE -mssse3)  # A sub-core shuffles bytes in every cycle.
endif()
