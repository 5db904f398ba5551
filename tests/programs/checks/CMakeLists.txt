weft_test_program(races races.cu -cudart shared -arch=sm_90)
weft_test_program(races-sm89 races.cu -cudart shared -arch=sm_89)
weft_test_program(strays strays.cu -cudart shared -arch=sm_90)
weft_test_program(rewrites rewrites.cu -cudart shared -arch=sm_90)
