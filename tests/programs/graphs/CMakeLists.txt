# on_h200 holds what the first four printed on a card.
foreach(name capture nodes memory joins gpus)
  weft_test_program(graph-${name} ${name}.cu -cudart shared -arch=sm_90)
  add_custom_command(OUTPUT ${PROJECT_BINARY_DIR}/programs/graph-${name} APPEND DEPENDS graphs.h)
endforeach()
