#pragma once

#include <heddle/primitives/cuda/shuffle.cuh>
#include <heddle/primitives/reduction.hpp>

namespace heddle::detail {

/// Every lane gets it.
template <class T>
__device__ T warp_minimum(T value) {
#pragma unroll
  for (unsigned distance = 1; distance < warp_size; distance *= 2)
    value = lesser()(value, from_lane(value, lane_index() ^ distance));
  return value;
}

/// The least of the values of a block of any number of warps. Every thread gets it.
template <class T>
__device__ T block_minimum(T value) {
  __shared__ T of_warps[warp_size];
  value = warp_minimum(value);
  __syncthreads();  // an earlier call may still be reading
  if (lane_index() == 0) of_warps[threadIdx.x / warp_size] = value;
  __syncthreads();
  return warp_minimum(of_warps[min(lane_index(), blockDim.x / warp_size - 1)]);
}

}  // namespace heddle::detail
