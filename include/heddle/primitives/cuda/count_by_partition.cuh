// Blocks sort tiles of keys by their high bits, in shared memory, and write out only the low 16. Then each bucket is
// counted in shared memory. That moves 8 bytes per 32-bit key, where a radix sort moves 8 per pass.
#pragma once

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>

#include <cub/block/block_scan.cuh>

#include <heddle/primitives/count_common.hpp>
#include <heddle/primitives/cuda/executor.cuh>
#include <heddle/primitives/cuda/grid_barrier.cuh>
#include <heddle/primitives/cuda/key_stream.cuh>
#include <heddle/primitives/partition_layout.hpp>
#include <heddle/primitives/sort_pairs.hpp>

namespace heddle {
namespace detail {

/// A block's counting sort of a tile. It need not be stable, so atomics rank the keys. Where buckets are few, each has
/// several counters, picked by lane: a popular bucket then causes no conflicts.
class tile_sorter {
  static constexpr unsigned threads = count_tuning::block_threads;
  using block_scan = cub::BlockScan<std::uint32_t, threads, cub::BLOCK_SCAN_WARP_SCANS>;
  static_assert(partitioned_keys::max_buckets == 4 * threads);

 public:
  static constexpr int items = partitioned_keys::thread_keys;

  struct storage {
    alignas(uint4) std::uint32_t counters[partitioned_keys::max_buckets];
    union {
      block_scan::TempStorage scan;
      alignas(uint4) std::uint16_t sorted[partitioned_keys::tile_size];
    };
  };

  /// Needs a barrier before the first sort.
  __device__ tile_sorter(storage& shared, const partitioned_keys& output) : shared_(shared), output_(output) {
    constexpr int lane_bits = 5;
    const int bucket_bits = 32 - __clz(static_cast<int>(output.buckets - 1));
    copy_bits_ = min(partitioned_keys::max_bucket_bits - bucket_bits, lane_bits);
    own_counters() = {};
  }

  __device__ __forceinline__ void sort(std::uint32_t tile, std::uint32_t (&keys)[items]) {
    std::uint32_t ranks[items];
#pragma unroll
    for (int i = 0; i < items; ++i) {
      keys[i] -= output_.bins.first;
      ranks[i] = keys[i] < output_.bins.size ? atomicAdd(&counter_of(keys[i]), 1) : 0;
    }
    __syncthreads();
    const std::uint32_t kept = scan_counters();
    __syncthreads();

#pragma unroll
    for (int i = 0; i < items; ++i) {
      if (keys[i] < output_.bins.size) shared_.sorted[counter_of(keys[i]) + ranks[i]] = keys[i] & low_mask();
    }
    publish_offsets(tile, kept);
    __syncthreads();

    auto* const to = reinterpret_cast<uint4*>(output_.low_keys + tile * partitioned_keys::tile_size);
    for (unsigned i = threadIdx.x; 8 * i < kept; i += threads) to[i] = reinterpret_cast<uint4*>(shared_.sorted)[i];
    own_counters() = {};
    __syncthreads();
  }

 private:
  __device__ std::uint32_t low_mask() const { return (1U << output_.low_bits) - 1; }
  __device__ uint4& own_counters() const { return reinterpret_cast<uint4*>(shared_.counters)[threadIdx.x]; }

  __device__ std::uint32_t& counter_of(std::uint32_t key) const {
    return shared_.counters[(key >> output_.low_bits << copy_bits_) + (threadIdx.x & ((1U << copy_bits_) - 1))];
  }

  /// Turns counts into places, and returns their total.
  __device__ std::uint32_t scan_counters() const {
    const uint4 own = own_counters();
    std::uint32_t first = 0;
    std::uint32_t total = 0;
    block_scan(shared_.scan).ExclusiveSum(own.x + own.y + own.z + own.w, first, total);
    own_counters() = {first, first + own.x, first + own.x + own.y, first + own.x + own.y + own.z};
    return total;
  }

  __device__ void publish_offsets(std::uint32_t tile, std::uint32_t kept) const {
    for (std::uint32_t bucket = threadIdx.x; bucket <= output_.buckets; bucket += threads) {
      const std::uint32_t offset = bucket < output_.buckets ? shared_.counters[bucket << copy_bits_] : kept;
      output_.offsets[tile * (output_.buckets + 1) + bucket] = static_cast<std::uint16_t>(offset);
      atomicAdd(output_.starts + bucket, offset);
    }
  }

  storage& shared_;
  const partitioned_keys& output_;
  int copy_bits_;
};

template <class Samples, class Key>
__global__ void __launch_bounds__(count_tuning::block_threads, 1)
    partition_kernel(const __grid_constant__ Samples samples, Key key,
                     const __grid_constant__ partitioned_keys output) {
  extern __shared__ uint4 shared_memory[];
  key_stream stream(samples);
  tile_sorter sorter(*reinterpret_cast<tile_sorter::storage*>(shared_memory), output);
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
    const auto blocks = static_cast<unsigned>(std::min<std::size_t>(steps, exec.multiprocessors()));
    const auto tiles = blocks * ceil_div<unsigned>(steps, blocks * tile_sorter::items / batch_size_of<Samples>);
    buffer<std::uint16_t> low_keys(ctx, std::size_t{tiles} * partitioned_keys::tile_size);
    buffer<std::uint16_t> offsets(ctx, tiles * most_offsets);
    buffer<std::uint32_t> starts(ctx, most_offsets);

    for (std::size_t first = 0; first < counts.size(); first += round_bins) {
      const bin_slice bins{static_cast<std::uint32_t>(first),
                           static_cast<std::uint32_t>(std::min(round_bins, counts.size() - first))};
      const partitioned_keys keys{
          bins, low_bits, ceil_div(bins.size, 1U << low_bits), tiles, low_keys.data(), offsets.data(), starts.data()};
      exec.launch(partition_kernel<Samples, Key>,
                  {blocks, count_tuning::block_threads, sizeof(tile_sorter::storage), true}, chunk, key, keys);
      count_buckets(ctx, keys, counts, mode.accumulate);
    }
    mode.accumulate = true;
  });
}

}  // namespace heddle
