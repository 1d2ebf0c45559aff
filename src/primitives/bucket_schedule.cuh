// Deals out the buckets of `count_by_partition` among the blocks of a grid.
//
// Light buckets go round in turn: their runs are short, and neighbours that are counted at the same time share cache
// lines. The heavy ones are laid end to end, and each block takes an equal stretch of them.
#pragma once

#include <cstdint>

#include <cub/block/block_scan.cuh>

#include <heddle/detail/arithmetic.hpp>
#include <heddle/primitives/cuda/executor.cuh>
#include <heddle/primitives/partition_layout.hpp>

namespace heddle::detail {

/// A place `fraction / whole` of the way through the bucket's run in every tile. Cutting each run, rather than the list
/// of tiles, stays even when the input is sorted.
struct bucket_cut {
  static constexpr std::uint32_t whole = 1U << 16;

  std::uint32_t bucket;
  std::uint32_t fraction;
};

class bucket_schedule {
 public:
  using block_scan = cub::BlockScan<std::uint32_t, count_tuning::block_threads, cub::BLOCK_SCAN_WARP_SCANS>;
  struct storage {
    block_scan::TempStorage scan;
    bucket_cut cuts[2];
  };

  /// Made by a whole block. `shared` is free again after the next barrier.
  __device__ bucket_schedule(const partitioned_keys& keys, void* shared) : keys_(keys) {
    std::uint32_t starts[thread_buckets + 1];
#pragma unroll
    for (int i = 0; i <= thread_buckets; ++i) starts[i] = start_of(threadIdx.x * thread_buckets + i);
    const std::uint32_t fair_share = start_of(keys.buckets) / gridDim.x;
    heavy_from_ = max(fair_share / light_turns, 2 * split_cost());

    // If all buckets are about equal, they all go round in turn.
    const std::uint32_t uneven_from =
        (fair_share + fair_share / 8 + 2 * split_cost()) / ceil_div(keys.buckets, gridDim.x);
    std::uint32_t costs[thread_buckets];
    bool is_uneven = false;
#pragma unroll
    for (int i = 0; i < thread_buckets; ++i) {
      const std::uint32_t size = starts[i + 1] - starts[i];
      costs[i] = size >= heavy_from_ ? size + fixed_cost() : 0;
      is_uneven |= size >= max(heavy_from_, uneven_from);
    }
    may_split_ = __syncthreads_or(is_uneven) != 0;
    if (may_split_) find_cuts(costs, *static_cast<storage*>(shared));
  }

  __device__ bool may_split() const { return may_split_; }
  __device__ bucket_cut from() const { return from_; }
  __device__ std::uint32_t end_in(std::uint32_t bucket) const {
    return bucket == to_.bucket ? to_.fraction : bucket_cut::whole;
  }

  /// Calls `visit(bucket, end)` for each bucket whose start this block has.
  template <class Visitor>
  __device__ void for_each_start(Visitor visit) const {
    const auto rounded_up = [](bucket_cut cut) { return cut.bucket + (cut.fraction != 0 ? 1 : 0); };
    for (std::uint32_t bucket = blockIdx.x; bucket < keys_.buckets; bucket += gridDim.x) {
      if (!may_split_ || !is_heavy(bucket)) visit(bucket, bucket_cut::whole);
    }
    const std::uint32_t last = rounded_up(to_);
    for (std::uint32_t bucket = rounded_up(from_); (bucket = first_heavy(bucket, last)) < last; ++bucket) {
      visit(bucket, end_in(bucket));
    }
  }

 private:
  static constexpr int thread_buckets = partitioned_keys::max_buckets / count_tuning::block_threads;
  static constexpr std::uint32_t light_turns = 3;  // a bucket is light if this many make at most a block's share

  // What a bucket costs besides its keys, in the time that it takes for a key.
  static constexpr std::uint32_t bin_cost = 2;
  static constexpr std::uint32_t tile_cost = 16;
  static constexpr std::uint32_t latency_cost = 8192;

  __device__ std::uint32_t start_of(std::uint32_t bucket) const {
    return __ldg(keys_.starts + min(bucket, keys_.buckets));
  }
  __device__ bool is_heavy(std::uint32_t bucket) const {
    return start_of(bucket + 1) - start_of(bucket) >= heavy_from_;
  }
  __device__ std::uint32_t split_cost() const { return (bin_cost << keys_.low_bits) / 2 + latency_cost; }
  __device__ std::uint32_t fixed_cost() const {
    return (bin_cost << keys_.low_bits) + tile_cost * keys_.tiles + latency_cost;
  }

  /// Or one that is at least `last`. Each warp looks at 32 buckets a step.
  __device__ std::uint32_t first_heavy(std::uint32_t first, std::uint32_t last) const {
    for (; first < last; first += warp_size) {
      const std::uint32_t found = __ballot_sync(all_lanes, is_heavy(first + lane_index()));
      if (found != 0) return first + __ffs(static_cast<int>(found)) - 1;
    }
    return last;
  }

  /// A cut moves to its bucket's edge if that is nearer than splitting costs.
  __device__ void find_cuts(std::uint32_t (&costs)[thread_buckets], storage& shared) {
    if (threadIdx.x < 2) shared.cuts[threadIdx.x] = {keys_.buckets, 0};
    std::uint32_t before[thread_buckets];
    std::uint32_t total = 0;
    block_scan(shared.scan).ExclusiveSum(costs, before, total);

#pragma unroll
    for (unsigned side = 0; side < 2; ++side) {
#pragma unroll
      for (int i = 0; i < thread_buckets; ++i) {
        const std::uint32_t bucket = threadIdx.x * thread_buckets + i;
        const std::uint32_t into = (blockIdx.x + side) * ceil_div(total, gridDim.x) - before[i];
        if (into >= costs[i]) continue;
        const float fraction = static_cast<float>(into) / static_cast<float>(costs[i]);
        shared.cuts[side] = min(into, costs[i] - into) < split_cost()
                                ? bucket_cut{bucket + (2 * into > costs[i] ? 1 : 0), 0}
                                : bucket_cut{bucket, static_cast<std::uint32_t>(fraction * bucket_cut::whole)};
      }
    }
    __syncthreads();
    from_ = shared.cuts[0];
    to_ = shared.cuts[1];
  }

  const partitioned_keys& keys_;
  std::uint32_t heavy_from_;
  bool may_split_;
  bucket_cut from_{};
  bucket_cut to_{};
};

}  // namespace heddle::detail
