// The process that holds a run's machine, if the program that `weftsim exec` has started does not.
#include "tools/cuda/core/context/context.h"

int main() { weft::cuda::Context::serve_others(); }
