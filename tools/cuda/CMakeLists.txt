# The stand-in for the C library's clocks. A sanitizer calls it before it has started itself.
add_library(weft_clocks SHARED)
weft_add_sources(weft_clocks clocks)
target_include_directories(weft_clocks PRIVATE ${PROJECT_SOURCE_DIR})
target_compile_options(weft_clocks PRIVATE -fno-sanitize=all)
target_link_libraries(weft_clocks PRIVATE ${CMAKE_DL_LIBS})
target_link_options(weft_clocks PRIVATE LINKER:-z,now LINKER:-z,nodelete)
set_target_properties(weft_clocks PROPERTIES OUTPUT_NAME weftsim-clocks CXX_VISIBILITY_PRESET hidden
                      LIBRARY_OUTPUT_DIRECTORY ${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/cudart)
install(TARGETS weft_clocks LIBRARY DESTINATION lib/weftsim/cudart)

# CUDA's rules, and the process's machine. It is shared so that all faces in a process have the same
# one, and it must link without any of them.
add_library(weft_cuda_core SHARED)
weft_add_sources(weft_cuda_core core/base core/report core/machine core/link TOGETHER)
weft_add_sources(weft_cuda_core core/streams core/memory core/code core/devices core/graphs core/host
                 core/context core/calls TOGETHER)
target_link_libraries(weft_cuda_core PUBLIC weft weft_clocks Boost::headers)
target_compile_options(weft_cuda_core PRIVATE ${WEFT_COLD_CODE})
set(exports ${CMAKE_CURRENT_BINARY_DIR}/exports-core.map)
# Its functions, and the types that UBSan checks in the faces.
file(CONFIGURE OUTPUT ${exports} CONTENT
     "{ global: _ZN4weft4cuda*; _ZNK4weft4cuda*; _ZTIN4weft4cuda*; local: *; };\n")
target_link_options(weft_cuda_core PRIVATE LINKER:--version-script=${exports} LINKER:-Bsymbolic
                    LINKER:-z,nodelete LINKER:-z,now)
if(NOT CMAKE_CXX_COMPILER_ID MATCHES Clang)  # Its sanitizers leave their symbols to the program.
  target_link_options(weft_cuda_core PRIVATE LINKER:--no-undefined)
endif()
set_target_properties(weft_cuda_core PROPERTIES OUTPUT_NAME weftsim-cuda INSTALL_RPATH "$ORIGIN;$ORIGIN/.."
                      LINK_DEPENDS ${exports}
                      LIBRARY_OUTPUT_DIRECTORY ${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/cudart)
install(TARGETS weft_cuda_core LIBRARY DESTINATION lib/weftsim/cudart)

# Holds the machine for a run's processes. The clocks must come before the C library, as if preloaded.
add_executable(weftsim-machine holder/main.cpp)
target_link_options(weftsim-machine PRIVATE LINKER:--no-as-needed)
target_link_libraries(weftsim-machine PRIVATE weft_clocks weft_cuda_core)
target_compile_options(weftsim-machine PRIVATE ${WEFT_COLD_CODE})
set_target_properties(weftsim-machine PROPERTIES INSTALL_RPATH "$ORIGIN;$ORIGIN/.."
                      RUNTIME_OUTPUT_DIRECTORY ${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/cudart)
install(TARGETS weftsim-machine RUNTIME DESTINATION lib/weftsim/cudart)
add_dependencies(weftsim weftsim-machine)

# The stand-in for libcudart: one face for each major version of CUDA, under the real one's name.
add_library(weft_cudart OBJECT)
weft_add_sources(weft_cudart libcudart EXCEPT libcudart/versions/cuda12.cpp libcudart/versions/cuda13.cpp)
target_link_libraries(weft_cudart PUBLIC weft_cuda_core)
target_compile_options(weft_cudart PRIVATE ${WEFT_COLD_CODE})

set(other_names_12
    cudaEventElapsedTime_v2=cudaEventElapsedTime
    cudaGetDeviceProperties_v2=cudaGetDeviceProperties
    cudaThreadExit=cudaDeviceReset
    cudaThreadGetCacheConfig=cudaDeviceGetCacheConfig
    cudaThreadGetLimit=cudaDeviceGetLimit
    cudaThreadSetCacheConfig=cudaDeviceSetCacheConfig
    cudaThreadSetLimit=cudaDeviceSetLimit
    cudaThreadSynchronize=cudaDeviceSynchronize)
set(other_names_13
    cudaGraphAddDependencies=cudaGraphAddDependencies_v2
    cudaGraphAddNode=cudaGraphAddNode_v2
    cudaGraphGetEdges=cudaGraphGetEdges_v2
    cudaGraphNodeGetDependencies=cudaGraphNodeGetDependencies_v2
    cudaGraphNodeGetDependentNodes=cudaGraphNodeGetDependentNodes_v2
    cudaGraphRemoveDependencies=cudaGraphRemoveDependencies_v2
    cudaStreamGetCaptureInfo=cudaStreamGetCaptureInfo_v3
    cudaStreamGetCaptureInfo_ptsz=cudaStreamGetCaptureInfo_v3_ptsz
    cudaStreamUpdateCaptureDependencies=cudaStreamUpdateCaptureDependencies_v2
    cudaStreamUpdateCaptureDependencies_ptsz=cudaStreamUpdateCaptureDependencies_v2_ptsz)

foreach(version 12 13)
  list(TRANSFORM other_names_${version} PREPEND LINKER:--defsym=)
  set(exports ${CMAKE_CURRENT_BINARY_DIR}/exports${version}.map)
  file(CONFIGURE OUTPUT ${exports} CONTENT "libcudart.so.${version} { global: cuda*; __cuda*; local: *; };\n")
  add_library(cudart${version} SHARED libcudart/versions/cuda${version}.cpp)
  target_link_libraries(cudart${version} PRIVATE weft_cudart)
  target_link_options(cudart${version} PRIVATE LINKER:--version-script=${exports} LINKER:-Bsymbolic
                      LINKER:-z,nodelete LINKER:-z,now ${other_names_${version}})
  set_target_properties(cudart${version} PROPERTIES
                        OUTPUT_NAME cudart SUFFIX .so.${version} INSTALL_RPATH "$ORIGIN;$ORIGIN/.."
                        LIBRARY_OUTPUT_DIRECTORY ${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/cudart)
  install(TARGETS cudart${version} LIBRARY DESTINATION lib/weftsim/cudart)
  add_dependencies(weftsim cudart${version})
endforeach()

# weft_driver_face(NAME FOLDER SONAME PREFIX) stands in for one of the driver's libraries, whose calls start
# with PREFIX. Once it is preloaded, its soname keeps the loader from seeking another.
function(weft_driver_face name folder soname prefix)
  add_library(weft_${name} MODULE)
  weft_add_sources(weft_${name} ${folder})
  target_link_libraries(weft_${name} PRIVATE weft_cuda_core)
  target_compile_options(weft_${name} PRIVATE ${WEFT_COLD_CODE})
  set(exports ${CMAKE_CURRENT_BINARY_DIR}/exports-${name}.map)
  file(CONFIGURE OUTPUT ${exports} CONTENT "{ global: ${prefix}[A-Z]*; local: *; };\n")
  target_link_options(weft_${name} PRIVATE LINKER:-soname,${soname} LINKER:--version-script=${exports}
                      LINKER:-Bsymbolic LINKER:-z,nodelete LINKER:-z,now)
  set_target_properties(weft_${name} PROPERTIES OUTPUT_NAME weftsim-${name} INSTALL_RPATH "$ORIGIN;$ORIGIN/.."
                        LINK_DEPENDS ${exports}
                        LIBRARY_OUTPUT_DIRECTORY ${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/cudart)
  install(TARGETS weft_${name} LIBRARY DESTINATION lib/weftsim/cudart)
  add_dependencies(weftsim weft_${name})
endfunction()

weft_driver_face(driver libcuda libcuda.so.1 cu)
# Where a call takes the same arguments in both APIs, the two share its conversion to the core's.
target_link_libraries(weft_driver PRIVATE weft_cudart)
weft_driver_face(nvml nvml libnvidia-ml.so.1 nvml)

# What NVTX loads, to tell the machine of a program's ranges.
add_library(weft_nvtx MODULE nvtx/injection.cpp)
target_link_libraries(weft_nvtx PRIVATE weft_cuda_core)
target_compile_options(weft_nvtx PRIVATE ${WEFT_COLD_CODE})
target_link_options(weft_nvtx PRIVATE LINKER:-Bsymbolic LINKER:-z,nodelete)
set_target_properties(weft_nvtx PROPERTIES OUTPUT_NAME weftsim-nvtx INSTALL_RPATH "$ORIGIN;$ORIGIN/.."
                      LIBRARY_OUTPUT_DIRECTORY ${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/cudart)
install(TARGETS weft_nvtx LIBRARY DESTINATION lib/weftsim/cudart)
add_dependencies(weftsim weft_nvtx)

# What NCCL loads, to tell the machine of its collectives.
add_library(weft_nccl MODULE)
weft_add_sources(weft_nccl nccl)
target_link_libraries(weft_nccl PRIVATE weft_cuda_core)
target_compile_options(weft_nccl PRIVATE ${WEFT_COLD_CODE})
target_link_options(weft_nccl PRIVATE LINKER:-Bsymbolic LINKER:-z,nodelete)
set_target_properties(weft_nccl PROPERTIES OUTPUT_NAME weftsim-nccl INSTALL_RPATH "$ORIGIN;$ORIGIN/.."
                      LIBRARY_OUTPUT_DIRECTORY ${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/cudart)
install(TARGETS weft_nccl LIBRARY DESTINATION lib/weftsim/cudart)
add_dependencies(weftsim weft_nccl)

# Apart from the stand-in, because its `dlopen` must have no version.
add_library(weft_library_watch SHARED loader/library_watch.cpp)
target_link_libraries(weft_library_watch PRIVATE weft ${CMAKE_DL_LIBS})
# Its `dlopen` ends in a jump, whatever the build's type. A fortified `realpath` could not be replaced.
target_compile_options(weft_library_watch PRIVATE -O2 -U_FORTIFY_SOURCE -fno-sanitize=all)
set_target_properties(weft_library_watch PROPERTIES
                      OUTPUT_NAME weftsim-libraries INSTALL_RPATH $ORIGIN/..
                      INTERPROCEDURAL_OPTIMIZATION OFF
                      LIBRARY_OUTPUT_DIRECTORY ${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/cudart)
install(TARGETS weft_library_watch LIBRARY DESTINATION lib/weftsim/cudart)
add_dependencies(weftsim weft_library_watch)

# What NVIDIA's driver loads into a program that is measured. It finds CUPTI itself when it runs.
if(WEFT_CUPTI_HEADERS)
  add_library(weft_tracer MODULE tracer/tracer.cpp)
  target_include_directories(weft_tracer PRIVATE ${PROJECT_SOURCE_DIR})
  target_include_directories(weft_tracer SYSTEM PRIVATE ${WEFT_CUPTI_HEADERS} ${WEFT_CUDA_HEADERS})
  target_compile_options(weft_tracer PRIVATE -fno-sanitize=all)
  target_link_libraries(weft_tracer PRIVATE ${CMAKE_DL_LIBS})
  target_link_options(weft_tracer PRIVATE LINKER:-z,nodelete)
  set_target_properties(weft_tracer PROPERTIES OUTPUT_NAME weftsim-tracer CXX_VISIBILITY_PRESET hidden)
  install(TARGETS weft_tracer LIBRARY DESTINATION lib/weftsim)
  add_dependencies(weftsim weft_tracer)
endif()
