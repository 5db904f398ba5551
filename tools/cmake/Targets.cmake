# Compiler settings, and the function that turns a folder into a target.
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
add_compile_options(-fno-semantic-interposition -fvisibility-inlines-hidden)
if(CMAKE_SYSTEM_PROCESSOR STREQUAL "x86_64")
  add_compile_options(-mpopcnt)  # Lanes are counted all the time, and every processor since 2008 can.
endif()

find_program(WEFT_CCACHE ccache)
if(WEFT_CCACHE AND NOT CMAKE_CXX_COMPILER_LAUNCHER)
  set(CMAKE_CXX_COMPILER_LAUNCHER ${WEFT_CCACHE})
endif()

add_compile_options(-Wall -Wextra -Wpedantic -Wconversion -Wshadow -Wnon-virtual-dtor)
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_CXX_COMPILER_VERSION MATCHES "^12")
  add_compile_options(-Wno-restrict)  # It misfires on "text" + std::string (GCC bug 105329).
endif()
if(WEFT_WERROR)
  add_compile_options(-Werror)
endif()
if(WEFT_SANITIZE)
  # ASan reports what null and wrapped pointers lead to, and checking each costs minutes to compile.
  add_compile_options(-fsanitize=address,undefined -fno-sanitize=null,pointer-overflow -fno-sanitize-recover=all)
  add_compile_definitions(_GLIBCXX_ASSERTIONS)
  # Each instruction set takes most of a minute, and the same source remains for AVX2 and AVX-512.
  add_compile_definitions("HWY_BROKEN_TARGETS=(HWY_SSSE3|HWY_SSE4)")
  add_link_options(-fsanitize=address,undefined)
endif()

# For code in which no simulation spends its time. It then compiles in about half the time.
set(WEFT_COLD_CODE $<IF:$<CONFIG:Debug>,-O0,-O1>)

# weft_add_sources(TARGET FOLDER... [TOGETHER] [ALONE FILE...] [EXCEPT FILE...])
#
# Adds the .cpp files under the folders. Each folder compiles as one unit, so that SystemC's, Boost's and
# GoogleTest's headers are read once a folder; files listed under ALONE stay out of it. TOGETHER
# makes all the folders one unit, for code that must be inlined across them.
function(weft_add_sources target)
  cmake_parse_arguments(PARSE_ARGV 1 arg "TOGETHER" "" "ALONE;EXCEPT")
  foreach(folder IN LISTS arg_UNPARSED_ARGUMENTS)
    file(GLOB_RECURSE files CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}
         ${folder}/*.cpp ${folder}/*.h)
    if(NOT files)
      continue()
    endif()
    list(REMOVE_ITEM files "" ${arg_EXCEPT})
    target_sources(${target} PRIVATE ${files})
    list(REMOVE_ITEM files "" ${arg_ALONE})
    string(MAKE_C_IDENTIFIER ${folder} group)
    if(arg_TOGETHER)
      string(MAKE_C_IDENTIFIER "${arg_UNPARSED_ARGUMENTS}" group)
    endif()
    if(WEFT_WHOLE_PARTS)
      set(group ${target})
    endif()
    set_source_files_properties(${files} PROPERTIES UNITY_GROUP ${group})
  endforeach()
  set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
endfunction()
