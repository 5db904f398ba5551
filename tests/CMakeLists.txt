find_package(GTest REQUIRED)
include(GoogleTest)

add_executable(weftsim-tests)
weft_add_sources(weftsim-tests support sim models workloads tools silicon fuzz EXCEPT fuzz/libfuzzer_main.cpp)
weft_add_sources(weftsim-tests parameters policies)
if(WEFT_CUDA_HEADERS AND TARGET kernels)
  weft_add_sources(weftsim-tests cuda)
  add_dependencies(weftsim-tests kernels)
  if(WEFT_CUPTI_HEADERS)
    add_subdirectory(cupti)
  endif()
endif()
if(WEFT_NVDISASM AND WEFT_CUOBJDUMP AND TARGET kernels)
  add_subdirectory(programs)
  weft_add_sources(weftsim-tests exec)
  add_dependencies(weftsim-tests test-programs)
endif()
target_sources(weftsim-tests PRIVATE ../tools/cuda/core/machine/turns.cpp
               ../tools/cuda/nccl/kernel_tasks.cpp)
target_link_libraries(weftsim-tests PRIVATE weft weft_silicon Boost::headers
                      PkgConfig::highway PkgConfig::lzma PkgConfig::zstd GTest::gmock_main)
# The tests' own code is not worth the time that optimising it takes.
target_compile_options(weftsim-tests PRIVATE -O0)
target_compile_definitions(weftsim-tests PRIVATE WEFT_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
add_dependencies(weftsim-tests weftsim)
set(examples ${PROJECT_SOURCE_DIR}/examples)
set(example ${examples}/plugin)
weftsim_add_plugin(thrash SOURCES ${example}/bimodal.cpp ${example}/rescan.cpp LISTINGS ${example}/listings)
weftsim_add_plugin(unruly SOURCES plugins/unruly.cpp)
weftsim_add_plugin(caches SOURCES plugins/caches.cpp)
weftsim_add_plugin(prefetcher SOURCES ${examples}/prefetcher/next_line.cpp)
weftsim_add_plugin(compressor SOURCES ${examples}/compressor/dictionary.cpp)
weftsim_add_plugin(placement SOURCES ${examples}/placement/per_page.cpp)
weftsim_add_plugin(reuse SOURCES ${examples}/reuse/reuse_distance.cpp)
# .ci/packages runs it. Here it only meets the warnings and the linter.
add_library(sensor OBJECT ${examples}/device/main.cpp)
target_link_libraries(sensor PRIVATE weft)
target_compile_definitions(sensor PRIVATE KERNELS="")
foreach(target thrash unruly caches prefetcher compressor reuse placement sensor)
  set_target_properties(${target} PROPERTIES UNITY_BUILD ON)
  target_compile_options(${target} PRIVATE -O0)
  add_dependencies(weftsim-tests ${target})
endforeach()
add_subdirectory(loader)
gtest_discover_tests(weftsim-tests DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60 NO_PRETTY_VALUES
                     PROPERTIES ENVIRONMENT SC_COPYRIGHT_MESSAGE=DISABLE)

# For tools/lab/fuzz, which builds with Clang.
if(CMAKE_CXX_FLAGS_DEBUG MATCHES fuzzer-no-link)
  add_executable(weftsim-fuzz fuzz/libfuzzer_main.cpp fuzz/readers.cpp fuzz/seeds.cpp fuzz/tracez_writer.cpp)
  set_target_properties(weftsim-fuzz PROPERTIES UNITY_BUILD ON)
  target_link_libraries(weftsim-fuzz PRIVATE weft_sim weft_models PkgConfig::zstd)
  target_link_options(weftsim-fuzz PRIVATE -fsanitize=fuzzer)
  # Instrumenting them for every instruction set takes minutes.
  set_source_files_properties(../sim/isa/semantics/vector_arithmetic.cpp ../sim/isa/warp/access_forms.cpp
                              ../sim/isa/semantics/vector_tiles.cpp
                              ../sim/trace/accel_sim/text/differences.cpp DIRECTORY ../sim
                              PROPERTIES COMPILE_DEFINITIONS HWY_COMPILE_ONLY_STATIC)
endif()
