// For clang-tidy on the training example, where NCCL is not installed: the calls that it makes.
#pragma once

#include <cuda_runtime.h>

using ncclComm_t = struct ncclComm*;
enum ncclResult_t { ncclSuccess };
enum ncclDataType_t { ncclFloat };
enum ncclRedOp_t { ncclSum };

const char* ncclGetErrorString(ncclResult_t);
ncclResult_t ncclCommInitAll(ncclComm_t*, int, const int*);
ncclResult_t ncclCommDestroy(ncclComm_t);
ncclResult_t ncclGroupStart();
ncclResult_t ncclGroupEnd();
ncclResult_t ncclAllReduce(const void*, void*, size_t, ncclDataType_t, ncclRedOp_t, ncclComm_t,
                           cudaStream_t);
