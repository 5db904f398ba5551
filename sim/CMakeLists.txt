add_library(weft_sim OBJECT)
# Highway includes the vector files again for each instruction set, so they must stand alone.
weft_add_sources(weft_sim core config isa checks runtime report trace accel_sim
                 ALONE isa/vector_arithmetic.cpp isa/access_forms.cpp accel_sim/differences.cpp
                 MAY_INCLUDE sim)
weft_add_sources(weft_sim html MAY_INCLUDE sim)
include(html/assets/Embed.cmake)
target_include_directories(weft_sim PUBLIC ${PROJECT_SOURCE_DIR})
set_source_files_properties(core/files.cpp PROPERTIES
                            COMPILE_DEFINITIONS WEFT_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
target_link_libraries(weft_sim
  PUBLIC fmt::fmt nlohmann_json::nlohmann_json Threads::Threads
  PRIVATE Boost::headers OpenSSL::Crypto PkgConfig::highway PkgConfig::lzma PkgConfig::yaml
          PkgConfig::zstd ${CMAKE_DL_LIBS})
