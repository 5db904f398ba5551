weft_test_program(handovers handovers.cu -cudart shared -arch=sm_90)
weft_test_program(unoptimised unoptimised.cu -cudart shared -arch=sm_90 -Xptxas -O0)
