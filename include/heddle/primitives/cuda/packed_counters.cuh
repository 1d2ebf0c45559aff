// A block's private histogram: two 16-bit counters per word of shared memory, exact at any count and fast at any skew.
//
// Overflow. A thread whose add finds a counter's top bit set clears the bit before its next batch, and whichever
// thread clears it first lists a carry. While the bit is set each thread adds at most one batch, so no counter wraps.
//
// Skew. Adds to one word are served one lane at a time. A warp that sees equal keys among its lanes therefore tags
// their word as hot, and from then on such warps send each lane's adds to its own copy of that word, in its own bank.
#pragma once

#include <cstdint>

#include <heddle/count_span.hpp>
#include <heddle/primitives/count_tuning.hpp>
#include <heddle/primitives/cuda/count_in_shared_memory.cuh>
#include <heddle/primitives/cuda/executor.cuh>
#include <heddle/primitives/cuda/packed_merge.cuh>
#include <heddle/primitives/cuda/shared_address.cuh>
#include <heddle/primitives/shared_layout.hpp>

namespace heddle::detail {

class packed_counters {
 public:
  struct plan {
    packed_layout layout;
    uint4* merge_scratch;
  };

  __device__ packed_counters(std::uint32_t* shared, const plan& launch)
      : shared_(shared), layout_(launch.layout), merge_scratch_(launch.merge_scratch) {
    clear_shared(shared_, layout_.tags());
    if (threadIdx.x < layout_.hot_words) shared_[layout_.tags() + threadIdx.x] = untagged;
    if (threadIdx.x == 0) shared_[layout_.carries()] = 0;
  }

  template <int Items>
  __device__ void add(const std::uint32_t (&keys)[Items]) {
    static_assert(Items * count_tuning::block_threads < packed_layout::carry);

    address targets[Items];
    std::uint32_t ones[Items];
#pragma unroll
    for (int i = 0; i < Items; ++i) {
      const std::uint32_t slot = layout_.slice.slot_of(keys[i], lane());
      targets[i] = (address_of(0) + 2 * slot) & ~3U;
      ones[i] = __funnelshift_l(0, 1, 16 * slot);  // 1 or 1 << 16: the shift wraps
    }

    // Different items of neighbouring lanes, so that the test sees both random repeats and runs.
    const bool repeats = targets[0] == __shfl_xor_sync(all_lanes, targets[1], 1);
    if (__popc(__ballot_sync(all_lanes, repeats)) >= contended_lanes) {
      if (add_if_run(targets, ones)) return;
      if (repeats) tag_as_hot(targets[0]);
#pragma unroll
      for (address& target : targets) target = own_copy_if_hot(target);
    }

    std::uint32_t seen = 0;
#pragma unroll
    for (int i = 0; i < Items; ++i) seen |= shared_fetch_add(targets[i], ones[i]);
    if ((seen & top_bits) != 0) [[unlikely]] {
#pragma unroll
      for (const address target : targets) take_carries(target, address_of(0), address_of(layout_.carries()));
    }
  }

  __device__ void merge_into(count_span counts) const {
    const std::uint32_t* carries = shared_ + layout_.carries();
    if (threadIdx.x < carries[0]) add_to_slot(counts, layout_.slice, home_of(carries[1 + threadIdx.x]), packed_layout::carry);
    merge_hot_copies(counts);
    packed_merge(shared_, layout_, merge_scratch_, counts).run();
  }

 private:
  using address = shared_address;

  static constexpr address untagged = UINT32_MAX;
  static constexpr int contended_lanes = 2;
  static constexpr std::uint32_t top_bits = packed_layout::carry * 0x10001;
  static constexpr std::uint32_t copies = packed_layout::copies_per_hot_word;

  __device__ static unsigned lane() { return threadIdx.x % warp_size; }

  __device__ address address_of(std::uint32_t word) const {
    return address_in_shared(shared_) + 4 * word;
  }

  /// Sorted or flat input would fill the tags with keys that never return. It takes one add for the whole batch.
  template <int Items>
  __device__ bool add_if_run(const address (&targets)[Items], const std::uint32_t (&ones)[Items]) const {
    address differences = 0;
    std::uint32_t total = 0;
#pragma unroll
    for (int i = 0; i < Items; ++i) differences |= targets[i] ^ targets[0];
    if (differences != 0) return false;
#pragma unroll
    for (const std::uint32_t one : ones) total += one;
    if ((shared_fetch_add(targets[0], total) & top_bits) != 0) {
      take_carries(targets[0], address_of(0), address_of(layout_.carries()));
    }
    return true;
  }

  /// Tags are direct-mapped. One holds the hot word's address, and never changes once it is set.
  __device__ std::uint32_t tag_offset(address target) const { return target & (4 * layout_.hot_words - 4); }
  __device__ address tag_of(address target) const { return address_of(layout_.tags()) + tag_offset(target); }

  __device__ void tag_as_hot(address target) const {
    if (shared_load(tag_of(target)) == untagged) shared_replace_if(tag_of(target), untagged, target);
  }

  /// Missing a tag that is being set is harmless: the add then goes to the word itself.
  __device__ address own_copy_if_hot(address target) const {
    return shared_load(tag_of(target)) == target ? address_of(layout_.copies() + lane()) + tag_offset(target) * copies : target;
  }

  /// Clears the top bits of a word and lists the counters that had one. The list's first word is its length.
  __device__ __noinline__ static void take_carries(address target, address base, address list) {
    const std::uint32_t before = shared_fetch_and(target, ~top_bits);
    for (unsigned half = 0; half < 2; ++half) {
      if ((before >> 16 * half & packed_layout::carry) == 0) continue;
      shared_store(list + 4 * (1 + shared_fetch_add(list, 1)), (target - base) / 2 + half);
    }
  }

  /// The slot that a 16-bit counter counts for: its own, unless it is a copy.
  __device__ std::uint32_t home_of(std::uint32_t counter) const {
    if (counter / 2 < layout_.copies()) return counter;
    const address hot_word = shared_[layout_.tags() + (counter / 2 - layout_.copies()) / copies];
    return (hot_word - address_of(0)) / 2 + counter % 2;
  }

  __device__ void merge_hot_copies(count_span counts) const {
    // The last warps take this, as the first have the most segments to merge.
    const unsigned entry = count_tuning::block_threads - 1 - threadIdx.x;
    if (entry >= layout_.hot_words || shared_[layout_.tags() + entry] == untagged) return;
      const std::uint32_t first = layout_.copies() + entry * copies;
      std::uint32_t low = 0;
      std::uint32_t high = 0;
#pragma unroll
      for (unsigned i = 0; i < copies; ++i) {
        const std::uint32_t word = shared_[first + (i + lane()) % copies];  // each lane starts in its own bank
        low += word & 0xffff;
        high += word >> 16;
      }
      add_to_slot(counts, layout_.slice, home_of(2 * first), low);
      add_to_slot(counts, layout_.slice, home_of(2 * first + 1), high);
  }

  std::uint32_t* shared_;
  packed_layout layout_;
  uint4* merge_scratch_;
};

}  // namespace heddle::detail
