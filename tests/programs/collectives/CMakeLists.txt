weft_test_program(profiled profiled.cu -cudart shared -arch=sm_89 -ldl)
