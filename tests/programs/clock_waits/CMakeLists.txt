weft_test_program(waits waits.cu -cudart shared -arch=sm_89)
