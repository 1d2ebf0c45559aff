// Blocks sort tiles of keys by their high bits, in shared memory, and write out only the low 16. Then each bucket is
// counted in shared memory. That moves 8 bytes per 32-bit key, where a radix sort moves 8 per pass.
#pragma once

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>

#include <heddle/primitives/count_common.hpp>
#include <heddle/primitives/cuda/dynamic_shared.cuh>
#include <heddle/primitives/cuda/executor.cuh>
#include <heddle/primitives/cuda/grid_barrier.cuh>
#include <heddle/primitives/cuda/key_stream.cuh>
#include <heddle/primitives/cuda/tile_sorter.cuh>
#include <heddle/primitives/sort_pairs.hpp>

namespace heddle {
namespace detail {

template <class Samples, class Key>
__global__ void __launch_bounds__(count_tuning::block_threads, 1)
    partition_kernel(const __grid_constant__ Samples samples, Key key,
                     const __grid_constant__ partitioned_keys output) {
  key_stream stream(samples);
  tile_sorter sorter(*dynamic_shared<tile_sorter::storage>(), output);
  if (blockIdx.x == 0) {
    for (unsigned bucket = threadIdx.x; bucket <= output.buckets; bucket += blockDim.x) output.starts[bucket] = 0;
  }
  grid_barrier cleared;

  for (std::uint32_t tile = blockIdx.x; tile < output.tiles; tile += gridDim.x) {
    std::uint32_t keys[tile_sorter::items];
#pragma unroll
    for (int i = 0; i < tile_sorter::items; i += batch_size_of<Samples>) {
#pragma unroll
      for (int j = 0; j < batch_size_of<Samples>; ++j) keys[i + j] = no_bin;
      if (!stream.empty()) stream.take(key, keys + i);
    }
    if (tile == blockIdx.x) cleared.wait();
    sorter.sort(tile, keys);
  }
}

}  // namespace detail

template <class Samples, class Key>
void count_by_partition(const cuda_executor& exec, const Samples& samples, Key key, count_span counts,
                        count_mode mode = {}) {
  using namespace detail;
  const context& ctx = exec.context();
  if (!check_count(ctx, samples, counts, mode)) return;
  // About a bucket per multiprocessor, or as many more as it takes for one to fit in shared memory.
  const auto floor_log2 = [](std::size_t value) { return static_cast<int>(std::bit_width(value)) - 1; };
  const int low_bits = std::clamp(bits_for(counts.size()) - floor_log2(exec.multiprocessors()), 0,
                                  floor_log2(wide_layout::capacity(exec.shared_memory())));
  const std::size_t round_bins = std::min(counts.size(), std::size_t{partitioned_keys::max_buckets} << low_bits);
  const std::size_t most_offsets = ceil_div(round_bins, std::size_t{1} << low_bits) + 1;

  for_each_chunk(samples, count_tuning::sort_chunk, [&](const Samples& chunk) {
    const std::size_t steps = std::max<std::size_t>(tiles_of(chunk, count_tuning::block_threads), 1);
    const unsigned blocks = exec.multiprocessors();
    const auto rounds = ceil_div<unsigned>(steps, blocks * tile_sorter::items / batch_size_of<Samples>);
    const auto tiles = static_cast<unsigned>(std::min<std::size_t>(steps, blocks * rounds));
    buffer<std::uint16_t> low_keys(ctx, std::size_t{tiles} * partitioned_keys::tile_size);
    buffer<std::uint16_t> offsets(ctx, tiles * most_offsets);
    buffer<std::uint32_t> starts(ctx, most_offsets);

    for (std::size_t first = 0; first < counts.size(); first += round_bins) {
      const bin_slice bins{static_cast<std::uint32_t>(first),
                           static_cast<std::uint32_t>(std::min(round_bins, counts.size() - first))};
      const partitioned_keys keys{
          bins, low_bits, ceil_div(bins.size, 1U << low_bits), tiles, low_keys.data(), offsets.data(), starts.data()};
      exec.launch(partition_kernel<Samples, Key>,
                  {std::min(blocks, tiles), count_tuning::block_threads, sizeof(tile_sorter::storage), true}, chunk,
                  key, keys);
      count_buckets(ctx, keys, counts, mode.accumulate);
    }
    mode.accumulate = true;
  });
}

}  // namespace heddle
