#pragma once

#include <cstddef>
#include <cstdint>
#include <type_traits>

#include <cuda/atomic>

#include <heddle/primitives/cuda/executor.cuh>
#include <heddle/primitives/cuda/shuffle.cuh>
#include <heddle/primitives/scatter_by_sort.hpp>

namespace heddle {
namespace detail {

inline constexpr unsigned scatter_threads = 256;
inline constexpr unsigned scatter_items = 4;

template <class T, class Operator>
__device__ void atomic_combine(T& target, T value, const Operator& combine) {
  if constexpr (std::is_same_v<Operator, cuda::std::plus<>> && requires { atomicAdd(&target, value); }) {
    atomicAdd(&target, value);
  } else {
    const cuda::atomic_ref<T, cuda::thread_scope_device> shared(target);
    T seen = shared.load(cuda::memory_order_relaxed);
    while (!shared.compare_exchange_weak(seen, combine(seen, value), cuda::memory_order_relaxed)) {
    }
  }
}

/// Lanes take samples in turn, so that nearby keys share a request to L2, and a run of equal keys takes one atomic.
template <class Samples, class Key, class Value, class T, class Operator>
__global__ void __launch_bounds__(scatter_threads)
    scatter_kernel(Samples samples, Key key, Value value, reduction<T, Operator> reduce, span<T> bins) {
  constexpr std::size_t warp_tile = warp_size * scatter_items;
  const std::size_t warp = (std::size_t{blockIdx.x} * scatter_threads + threadIdx.x) / warp_size;
  const std::size_t stride = std::size_t{gridDim.x} * scatter_threads * scatter_items;
  for (std::size_t tile = warp * warp_tile; tile < samples.size; tile += stride) {
    std::uint32_t keys[scatter_items];
    T values[scatter_items];
#pragma unroll
    for (unsigned i = 0; i < scatter_items; ++i) {
      const std::size_t index = tile + i * warp_size + lane_index();
      const std::size_t inside = min(index, samples.size - 1);
      const std::uint32_t bin = narrow_key(samples.apply(key, inside));
      keys[i] = index == inside ? bin : no_bin;
      values[i] = samples.apply(value, inside);
    }
#pragma unroll
    for (unsigned i = 0; i < scatter_items; ++i) {
      const std::uint32_t starts = __ballot_sync(all_lanes, from_lane_below(keys[i], 1) != keys[i]) | 1;
      if (starts != all_lanes) values[i] = combine_lanes_below(values[i], distance_to_marked(starts), reduce.combine);
      const bool ends_run = (__funnelshift_r(starts, 1, 1) >> lane_index() & 1) != 0;
      if (ends_run && keys[i] < bins.size()) atomic_combine(bins[keys[i]], values[i], reduce.combine);
    }
  }
}

}  // namespace detail

template <class Samples, class Key, class Value, class T, class Operator>
void scatter_by_atomics(const cuda_executor& exec, const Samples& samples, Key key, Value value,
                        reduction<T, Operator> reduce, array_ref<T> bins) {
  using namespace detail;
  static_assert(sizeof(T) == 4 || sizeof(T) == 8, "atomics need values of 4 or 8 bytes; sort takes any");
  check_scatter(exec.context(), samples, bins);
  if (samples.size == 0) return;
  exec.launch(scatter_kernel<Samples, Key, Value, T, Operator>,
              {exec.blocks_for(ceil_div(samples.size, scatter_threads * scatter_items)), scatter_threads}, samples, key,
              value, reduce, span<T>(bins));
}

}  // namespace heddle
