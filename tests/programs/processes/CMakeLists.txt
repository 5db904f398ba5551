# on_h200 holds what `mappings` printed on a card, for the topics that need only one GPU.
weft_test_program(ranks ranks.cu -cudart shared -arch=sm_90 -gencode arch=compute_89,code=sm_89)
weft_test_program(mappings mappings.cu -cudart shared -arch=sm_90 -lcuda)
foreach(program ranks mappings)
  add_custom_command(OUTPUT ${PROJECT_BINARY_DIR}/programs/${program} APPEND DEPENDS team.h)
endforeach()
