# on_h200 holds what the first two printed on a card. The first links only the driver.
weft_test_program(driver-alone alone.cu -x c++ -cudart none -lcuda)
weft_test_program(driver-mixed mixed.cu -cudart shared -arch=sm_80 -lcuda -ldl)
foreach(program alone mixed)
  add_custom_command(OUTPUT ${PROJECT_BINARY_DIR}/programs/driver-${program} APPEND DEPENDS results.h)
endforeach()
weft_test_program(loaded.ptx loaded.cu -ptx -arch=compute_80)
weft_test_program(loaded.cubin loaded.cu -cubin -arch=sm_90)
weft_test_program(loaded.fatbin loaded.cu -fatbin -arch=sm_90)
