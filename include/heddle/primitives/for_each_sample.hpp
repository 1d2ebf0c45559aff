// for_each_sample(exec, samples, body): calls `body(i, columns...)` on every sample, in parallel and in no order.
#pragma once

#include <cstddef>

#include <heddle/primitives/cpu/key_stream.hpp>
#include <heddle/primitives/for_each.hpp>
#include <heddle/primitives/samples.hpp>

#ifdef __CUDACC__
#include <heddle/primitives/cuda/tile_stream.cuh>
#endif

namespace heddle {

template <class Samples, class Body>
void for_each_sample(const cpu_executor& exec, const Samples& samples, Body body) {
  detail::check_samples(exec.context(), samples);
  const std::size_t parts = exec.threads_for(samples.size);
  exec.run_tasks(parts, [&](std::size_t part) {
    detail::for_each_batch_of_columns(samples, part, parts, [&](std::size_t first, int size, const auto&... column) {
      for (int i = 0; i < size; ++i) body(first + i, column[i]...);
    });
  });
}

#ifdef __CUDACC__
namespace detail {

inline constexpr int sample_items = 8;

template <class Body, class... Iterators>
__global__ void __launch_bounds__(for_each_threads)
    for_each_sample_kernel(const __grid_constant__ sample_columns<Iterators...> samples,
                           const __grid_constant__ Body body) {
  tile_stream<sample_items, Iterators...> tile;
  const unsigned stride = gridDim.x * for_each_threads * sample_items;
  const unsigned warp_start = __shfl_sync(all_lanes, blockIdx.x * for_each_threads + threadIdx.x, 0) * sample_items;
  for (std::size_t first = warp_start; first < samples.size; first += stride) {
    tile.read(samples, first, samples.size);
    tile.for_each([&](unsigned offset, const auto&... column) { body(first + offset, column...); });
  }
}

}  // namespace detail

template <class... Iterators, class Body>
void for_each_sample(const cuda_executor& exec, const sample_columns<Iterators...>& samples, Body body) {
  using namespace detail;
  check_samples(exec.context(), samples);
  const unsigned blocks = exec.blocks_for(ceil_div(samples.size, for_each_threads * sample_items));
  exec.launch(for_each_sample_kernel<Body, Iterators...>, {blocks, for_each_threads}, samples, body);
}
#endif

}  // namespace heddle
