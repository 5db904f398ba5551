weft_test_program(bounds bounds.cu -cudart shared -arch=sm_90)
