find_package(GTest REQUIRED)
include(GoogleTest)

add_executable(weftsim-tests)
weft_add_sources(weftsim-tests support sim/core sim/isa sim/runtime models workloads tools silicon
                 MAY_INCLUDE sim models workloads tools tests)
target_link_libraries(weftsim-tests PRIVATE weft_tools PkgConfig::highway GTest::gmock_main)
target_link_libraries(weftsim-tests PRIVATE weft_silicon)
# The tests' own code is not worth the time that optimising it takes.
target_compile_options(weftsim-tests PRIVATE -O0)
target_compile_definitions(weftsim-tests PRIVATE WEFT_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
add_dependencies(weftsim-tests weftsim)
gtest_discover_tests(weftsim-tests DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60)
