// The second half of `count_by_partition`: blocks count the partitioned keys, a bucket at a time, in shared memory.
#include <algorithm>
#include <cstdint>

#include <heddle/primitives/cuda/dynamic_shared.cuh>
#include <heddle/primitives/cuda/grid_barrier.cuh>
#include <heddle/primitives/cuda/lane_items.cuh>
#include <heddle/primitives/cuda/shuffle.cuh>
#include <heddle/primitives/cuda/wide_counters.cuh>
#include <heddle/primitives/partition_layout.hpp>

#include "primitives/bucket_schedule.cuh"

namespace heddle::detail {
namespace {

constexpr unsigned threads = count_tuning::block_threads;

/// Each lane brings a run of keys, of any length. The warp deals out the vectors that cover them.
__device__ void count_runs(const std::uint16_t* low_keys, std::uint32_t begin, std::uint32_t end,
                           std::uint32_t first_bin, wide_counters& counters) {
  constexpr int vector_keys = sizeof(uint4) / sizeof(std::uint16_t);
  constexpr int vectors_in_flight = 4;
  const std::uint32_t own = begin < end ? (end - 1) / vector_keys - begin / vector_keys + 1 : 0;
  const std::uint32_t through = combine_lanes_below(own, lane_index(), cuda::std::plus<>());
  const std::uint32_t total = from_lane(through, warp_size - 1);
  const std::uint32_t skipped = begin / vector_keys - (through - own);

  for (std::uint32_t done = 0; done < total; done += vectors_in_flight * warp_size) {
    lane_items<std::uint16_t, vector_keys> loaded[vectors_in_flight];
    std::uint32_t inside[vectors_in_flight];  // a bit for each key that belongs to the run
#pragma unroll
    for (int i = 0; i < vectors_in_flight; ++i) {
      if (done + i * warp_size >= total) break;
      const std::uint32_t vector = min(done + i * warp_size + lane_index(), total - 1);
      unsigned owner = 0;
#pragma unroll
      for (unsigned step = warp_size / 2; step > 0; step /= 2) {
        owner += from_lane(through, owner + step - 1) <= vector ? step : 0;
      }
      const std::uint32_t first = (vector + from_lane(skipped, owner)) * vector_keys;
      const std::uint32_t from = max(from_lane(begin, owner), first) - first;
      const std::uint32_t to = min(from_lane(end, owner) - first, std::uint32_t{vector_keys});
      inside[i] = done + i * warp_size + lane_index() < total ? (1U << to) - (1U << from) : 0;
      const uint4 words = __ldg(reinterpret_cast<const uint4*>(low_keys + first));
      memcpy(loaded[i].words, &words, sizeof(words));
    }
#pragma unroll
    for (int i = 0; i < vectors_in_flight; ++i) {
      if (done + i * warp_size >= total) break;
      std::uint32_t bins[vector_keys];
#pragma unroll
      for (int j = 0; j < vector_keys; ++j) bins[j] = (inside[i] >> j & 1) != 0 ? first_bin + loaded[i][j] : no_bin;
      counters.add(bins);
    }
  }
}

/// Counts the part of a bucket between two fractions, with the whole block.
__device__ wide_counters count_bucket(const partitioned_keys& keys, std::uint32_t bucket, std::uint32_t from,
                                      std::uint32_t to, std::uint32_t* shared) {
  const auto run_in = [&](std::uint32_t tile) {
    const std::uint16_t* offsets = keys.offsets + tile * (keys.buckets + 1) + bucket;
    return tile < keys.tiles ? uint2{__ldg(offsets), __ldg(offsets + 1)} : uint2{};
  };
  // Neighbouring tiles go to different warps, as sorted input has a bucket's keys in just a few.
  std::uint32_t tile = lane_index() * warp_size + threadIdx.x / warp_size;
  uint2 next = run_in(tile);

  const std::uint32_t first = bucket << keys.low_bits;
  const bin_slice slice{keys.bins.first + first, min(1U << keys.low_bits, keys.bins.size - first)};
  __syncthreads();
  wide_counters counters(shared, slice);
  __syncthreads();
  for (std::uint32_t done = 0; done < keys.tiles; done += threads, tile += threads) {
    const uint2 run = next;
    next = run_in(tile + threads);
    const auto place_at = [&](std::uint32_t fraction) {
      return tile * partitioned_keys::tile_size + run.x + (run.y - run.x) * fraction / bucket_cut::whole;
    };
    count_runs(keys.low_keys, place_at(from), place_at(to), slice.first, counters);
  }
  __syncthreads();
  return counters;
}

/// The block that has a bucket's start stores its bins, and after a barrier any others add.
__global__ void __launch_bounds__(threads, 1)
    count_buckets_kernel(const __grid_constant__ partitioned_keys keys, count_span counts, bool accumulate) {
  auto* const shared = dynamic_shared<std::uint32_t>();
  const bucket_schedule schedule(keys, shared);
  schedule.for_each_start([&](std::uint32_t bucket, std::uint32_t to) {
    const wide_counters counters = count_bucket(keys, bucket, 0, to, shared);
    if (accumulate) {
      counters.add_atomically_to(counts);
    } else {
      counters.store_to(counts);
    }
  });

  if (!schedule.may_split()) return;
  grid_barrier stored;
  const bucket_cut from = schedule.from();
  if (from.fraction == 0) return;
  const wide_counters counters = count_bucket(keys, from.bucket, from.fraction, schedule.end_in(from.bucket), shared);
  stored.wait();
  counters.add_atomically_to(counts);
}

}  // namespace

void count_buckets(const context& ctx, const partitioned_keys& keys, count_span counts, bool accumulate) {
  const cuda_executor exec(ctx);
  const std::size_t shared_bytes =
      std::max(sizeof(bucket_schedule::storage), wide_layout::words({0, 1U << keys.low_bits}) * sizeof(std::uint32_t));
  exec.launch(count_buckets_kernel, {exec.multiprocessors(), threads, shared_bytes, true}, keys, counts, accumulate);
}

}  // namespace heddle::detail
