// A block's private histogram of one slice of the bins, in 32-bit counters.
#pragma once

#include <cstdint>

#include <heddle/count_span.hpp>
#include <heddle/primitives/count_tuning.hpp>
#include <heddle/primitives/cuda/atomic_add.cuh>
#include <heddle/primitives/cuda/count_in_shared_memory.cuh>
#include <heddle/primitives/shared_layout.hpp>

namespace heddle::detail {

/// The caller puts a barrier between making, adding and writing out.
class wide_counters {
 public:
  __device__ wide_counters(std::uint32_t* shared, bin_slice slice) : words_(shared), slice_(slice) {
    clear_shared(words_, wide_layout::words(slice_));
  }

  /// An add of 1 whose result is unused compiles to ATOMS.POPC.INC, which merges equal keys: skew costs nothing.
  template <bool RunsCrossLanes = false, int Items>
  __device__ void add(const std::uint32_t (&keys)[Items]) {
#pragma unroll
    for (const std::uint32_t key : keys) atomicAdd(words_ + slice_.slot_of(key, lane_index()), 1);
  }

  __device__ void add_atomically_to(count_span counts) const {
    for_each_count([&](std::uint32_t bin, std::uint32_t count) {
      if (count != 0) atomic_add(counts, bin, count);
    });
  }

  __device__ void store_to(count_span counts) const {
    counts.visit(
        [&](auto* bins) { for_each_count([&](std::uint32_t bin, std::uint32_t count) { bins[bin] = count; }); });
  }

 protected:
  template <class Visitor>
  __device__ void for_each_count(Visitor visit) const {
#pragma unroll 4
    for (std::uint32_t offset = threadIdx.x; offset < slice_.size; offset += count_tuning::block_threads) {
      visit(slice_.first + offset, words_[bin_slice::padded(offset)]);
    }
  }

 private:
  std::uint32_t* words_;
  bin_slice slice_;
};

}  // namespace heddle::detail
