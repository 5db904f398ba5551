# Which folder may include which. A file belongs to the deepest listed folder that holds it, and may
# include that folder's headers, those of the folders before it, and all of what stands BELOW.
# It also runs alone: cmake -DROOT=CHECKOUT -P Layers.cmake
cmake_policy(VERSION 3.21)
if(NOT CMAKE_SCRIPT_MODE_FILE)
  set(ROOT ${PROJECT_SOURCE_DIR})
endif()

# The place, among `layers`, of the folder that a path belongs to, or -1.
function(weft_layer_of result path layers)
  set(place -1)
  while(place EQUAL -1 AND path MATCHES "^(.+)/[^/]*$")
    set(path ${CMAKE_MATCH_1})
    list(FIND layers ${path} place)
  endwhile()
  set(${result} ${place} PARENT_SCOPE)
endfunction()

# weft_hold_order(TOP [BELOW TOP...] ORDER FOLDER...), where . is the top folder itself.
function(weft_hold_order top)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "BELOW;ORDER")
  list(TRANSFORM arg_ORDER PREPEND ${top}/)
  list(TRANSFORM arg_ORDER REPLACE "/\\.$" "")
  set(layers ${arg_BELOW} ${arg_ORDER})
  file(GLOB_RECURSE files RELATIVE ${ROOT} ${ROOT}/${top}/*.h ${ROOT}/${top}/*.cpp)
  foreach(file IN LISTS files)
    weft_layer_of(own ${file} "${layers}")
    if(own EQUAL -1)
      message(SEND_ERROR "${file} is in a folder that has no place in tools/cmake/Layers.cmake")
      continue()
    endif()
    file(STRINGS ${ROOT}/${file} includes REGEX "^#include \"")
    list(TRANSFORM includes REPLACE "^#include \"([^\"]*).*" "\\1")
    foreach(header IN LISTS includes)
      weft_layer_of(other ${header} "${layers}")
      if(other EQUAL -1 OR other GREATER own)
        message(SEND_ERROR "${file} may not include ${header}: see tools/cmake/Layers.cmake")
      endif()
    endforeach()
  endforeach()
endfunction()

weft_hold_order(sim ORDER
  core os memory config
  isa isa/listing isa/semantics isa/texture isa/warp isa/decode isa/executor
  runtime region observe checks driver functional
  trace trace/native trace/accel_sim/text trace/accel_sim/reader trace/accel_sim/writer
  report report/html)
weft_hold_order(models BELOW sim ORDER
  base critical_path interconnect queue
  memory parts memory/l1 memory/dram memory/l2 memory/remote vm paging paging/driver
  gpu gpu/sm gpu/dispatch host region energy observers platform)
weft_hold_order(workloads BELOW sim ORDER common aes field ntt r1cs suite/common suite micro contract .)
weft_hold_order(tools BELOW sim models workloads ORDER
  listing load_log experiment embed live
  cuda/card cuda/launcher cuda/loader cuda/clocks
  cuda/core/base cuda/core/report cuda/core/machine cuda/core/link
  cuda/core/streams cuda/core/memory cuda/core/code cuda/core/devices cuda/core/graphs
  cuda/core/host cuda/core/context cuda/core/calls cuda/holder
  cuda/libcudart cuda/libcuda cuda/nvml cuda/nvtx cuda/nccl cuda/tracer
  sweep/points sweep/plan sweep/results validation validation/programs cli lab)
