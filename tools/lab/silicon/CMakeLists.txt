add_library(weft_silicon STATIC)
weft_add_sources(weft_silicon . EXCEPT ./main.cpp main.cpp)
target_compile_definitions(weft_silicon PRIVATE WEFT_PROBE_COMPILER="nvcc ${nvcc_version}")
target_link_libraries(weft_silicon PUBLIC weft)

add_executable(weftsim-silicon main.cpp)
target_link_libraries(weftsim-silicon PRIVATE weft_silicon)

# Replaying needs no kernels.
if(NOT WEFT_HAS_TOOLKIT)
  return()
endif()

file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/silicon)
file(GLOB probe_files CONFIGURE_DEPENDS probes/*.cuh)
set(cubins)
foreach(module blank probes)
  foreach(architecture 80 86 89 90)
    set(cubin ${PROJECT_BINARY_DIR}/silicon/${module}.sm_${architecture}.cubin)
    add_custom_command(
      OUTPUT ${cubin}
      COMMAND ${WEFT_NVCC} -std=c++17 --Werror all-warnings -I. -cubin -arch=sm_${architecture}
              tools/lab/silicon/${module}.cu -o ${cubin}
      DEPENDS ${module}.cu probe_layout.h ${probe_files}
      WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}
      VERBATIM)
    list(APPEND cubins ${cubin})
  endforeach()
endforeach()
add_custom_target(silicon-kernels DEPENDS ${cubins})
add_dependencies(weftsim-silicon silicon-kernels)
