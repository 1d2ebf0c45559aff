#pragma once

#ifdef __CUDACC__
#define HEDDLE_HOST_DEVICE __host__ __device__
#else
#define HEDDLE_HOST_DEVICE
#endif

// Unrolling keeps a thread's arrays in registers, and so does inlining the functions that take them.
#ifdef __CUDA_ARCH__
#define HEDDLE_INLINE __host__ __device__ __forceinline__
#define HEDDLE_UNROLL _Pragma("unroll")
#define HEDDLE_NO_UNROLL _Pragma("unroll 1")
#else
#define HEDDLE_INLINE HEDDLE_HOST_DEVICE
#define HEDDLE_UNROLL
#define HEDDLE_NO_UNROLL
#endif

// Put before a HEDDLE_HOST_DEVICE template that calls a functor: the functor then needs to suit only the side it is on.
#ifdef __NVCC__
#define HEDDLE_CALLS_EITHER_SIDE _Pragma("nv_exec_check_disable")
#else
#define HEDDLE_CALLS_EITHER_SIDE
#endif
