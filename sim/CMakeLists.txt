add_library(weft_sim OBJECT)
# Highway includes the vector files again for each instruction set, so they must stand alone.
set(vector_files isa/semantics/vector_arithmetic.cpp isa/semantics/vector_functions.cpp
    isa/semantics/vector_tiles.cpp isa/warp/access_forms.cpp trace/accel_sim/text/differences.cpp)
weft_add_sources(weft_sim core os memory config isa runtime region observe checks driver functional trace/native trace/accel_sim
                 ALONE ${vector_files})
# Otherwise GCC can return without clearing the vectors' upper halves, after which Intel's processors
# run some code for narrower ones tens of times slower.
set_source_files_properties(${vector_files} PROPERTIES COMPILE_OPTIONS
                            $<$<AND:$<CXX_COMPILER_ID:GNU>,$<NOT:$<CONFIG:Debug>>>:-fno-ipa-ra>)
weft_add_sources(weft_sim report)
include(report/html/assets/Embed.cmake)
target_include_directories(weft_sim PUBLIC ${PROJECT_SOURCE_DIR} ${WEFT_GENERATED_HEADERS})
set_source_files_properties(core/files.cpp PROPERTIES
                            COMPILE_DEFINITIONS WEFT_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
target_link_libraries(weft_sim
  PUBLIC fmt::fmt nlohmann_json::nlohmann_json Threads::Threads
  PRIVATE Boost::headers OpenSSL::Crypto PkgConfig::highway PkgConfig::lzma PkgConfig::yaml
          PkgConfig::zstd ${CMAKE_DL_LIBS})
