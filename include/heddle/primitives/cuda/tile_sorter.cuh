// The first half of `count_by_partition`.
#pragma once

#include <cstdint>

#include <cub/block/block_scan.cuh>

#include <heddle/primitives/partition_layout.hpp>

namespace heddle::detail {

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
      if (keys[i] < output_.bins.size) shared_.sorted[swizzled(counter_of(keys[i]) + ranks[i])] = keys[i] & low_mask();
    }
    publish_offsets(tile, kept);
    __syncthreads();

    auto* const to = reinterpret_cast<uint4*>(output_.low_keys + tile * partitioned_keys::tile_size);
    for (unsigned i = threadIdx.x; 8 * i < kept; i += threads)
      to[i] = reinterpret_cast<uint4&>(shared_.sorted[swizzled(8 * i)]);
    own_counters() = {};
    __syncthreads();
  }

 private:
  /// Moves whole vectors. When a tile is all one bucket, its lanes' places are 512 apart, and would share a bank.
  __device__ static std::uint32_t swizzled(std::uint32_t place) { return place ^ (place >> 6 & 0x38); }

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

}  // namespace heddle::detail
