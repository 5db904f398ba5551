weft_test_program(clocks clocks.cu -cudart shared -arch=sm_89)
weft_test_program(late_work late_work.cu -cudart shared -arch=sm_89)
