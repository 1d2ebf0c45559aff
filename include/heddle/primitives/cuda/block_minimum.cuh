#pragma once

#include <heddle/primitives/cuda/shuffle.cuh>
#include <heddle/primitives/reduction.hpp>

namespace heddle::detail {

/// The least of the values of a block of any number of warps. Every thread gets it.
template <class T>
__device__ T block_minimum(T value) {
  __shared__ T of_warps[warp_size];
  const auto of_lanes = [](T own) {
    return from_lane(combine_lanes_below(own, lane_index(), lesser()), warp_size - 1);
  };
  value = of_lanes(value);
  __syncthreads();  // an earlier call may still be reading
  if (lane_index() == 0) of_warps[threadIdx.x / warp_size] = value;
  __syncthreads();
  return of_lanes(of_warps[min(lane_index(), blockDim.x / warp_size - 1)]);
}

}  // namespace heddle::detail
