#pragma once

#ifdef __CUDACC__
#define HEDDLE_HOST_DEVICE __host__ __device__
#else
#define HEDDLE_HOST_DEVICE
#endif

// Put before a HEDDLE_HOST_DEVICE template that calls a functor: the functor then needs to suit only the side it is on.
#ifdef __NVCC__
#define HEDDLE_CALLS_EITHER_SIDE _Pragma("nv_exec_check_disable")
#else
#define HEDDLE_CALLS_EITHER_SIDE
#endif
