# CUDA programs, built as a user would build them. on_h100 holds what two of them printed on that card.
function(weft_test_program name source)
  set(program ${PROJECT_BINARY_DIR}/programs/${name})
  add_custom_command(
    OUTPUT ${program}
    COMMAND ${WEFT_NVCC} -std=c++17 --Werror all-warnings -lineinfo ${ARGN} ${source} -o ${program}
    DEPENDS ${source} checks.h
    WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}
    VERBATIM)
  set(programs ${programs} ${program} PARENT_SCOPE)
endfunction()

file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/programs)
weft_test_program(statuses statuses.cu -cudart shared -arch=sm_90)
weft_test_program(ordering ordering.cu -cudart shared -arch=sm_90)
weft_test_program(ordering-ptx ordering.cu -cudart shared -arch=compute_80 --default-stream per-thread)
weft_test_program(several_gpus several_gpus.cu -cudart shared -arch=sm_89)
weft_test_program(failures failures.cu -cudart shared -gencode arch=compute_86,code=sm_86)
weft_test_program(static several_gpus.cu -arch=sm_90)
add_custom_target(test-programs DEPENDS ${programs})
