// A block's private histogram: two 16-bit counters per word of shared memory, exact at any count and fast at any skew.
//
// Overflow. A thread whose add finds a counter's top bit set clears the bit before its next batch, and whichever
// thread clears it first lists a carry. While the bit is set each thread adds at most one batch, so no counter wraps.
//
// Skew. Adds to one word are served one lane at a time. A warp that sees equal keys among its lanes therefore tags
// their counter as hot, and from then on such warps send each lane's adds to its own copy of it, in its own bank.
#pragma once

#include <cstdint>

#include <heddle/count_span.hpp>
#include <heddle/primitives/count_tuning.hpp>
#include <heddle/primitives/cuda/count_in_shared_memory.cuh>
#include <heddle/primitives/cuda/executor.cuh>
#include <heddle/primitives/cuda/packed_merge.cuh>
#include <heddle/primitives/cuda/shared_address.cuh>
#include <heddle/primitives/cuda/shuffle.cuh>
#include <heddle/primitives/shared_layout.hpp>

namespace heddle::detail {

class packed_counters {
 public:
  struct plan {
    packed_layout layout;
    uint4* merge_scratch;

    __device__ static index_range share_of(std::size_t samples) { return {0, samples}; }
  };

  __device__ packed_counters(std::uint32_t* shared, const plan& launch)
      : shared_(shared), layout_(launch.layout), merge_scratch_(launch.merge_scratch) {
    clear_shared(shared_, layout_.tags());
    if (threadIdx.x < layout_.hot_counters) shared_[layout_.tags() + threadIdx.x] = untagged;
    if (threadIdx.x == 0) shared_[layout_.carries()] = 0;
  }

  /// `RunsCrossLanes`: the lanes took consecutive samples in turn.
  template <bool RunsCrossLanes, int Items>
  __device__ void add(const std::uint32_t (&keys)[Items]) {
    static_assert(Items * count_tuning::block_threads < packed_layout::carry);
    shared_address counters[Items];
#pragma unroll
    for (int i = 0; i < Items; ++i) counters[i] = address_of(0) + 2 * layout_.slice.slot_of(keys[i], lane_index());

    // Different items of neighbouring lanes, so that the test sees both random repeats and runs.
    const bool repeats = counters[0] == __shfl_xor_sync(all_lanes, counters[1], 1);
    if (lanes_where(repeats) >= contended_lanes) {
      // Sorted or flat input would fill the tags with keys that never return. A run takes one add instead.
      if constexpr (RunsCrossLanes) {
        if (lanes_where(counters[0] == __shfl_up_sync(all_lanes, counters[0], 1)) >= crossing_run_lanes) {
          add_runs_across_lanes(counters);
          return;
        }
      } else if (is_run_in_warp_of_runs(counters)) {
        if (has_carry(fetch_add(counters[0], Items))) take_carries(counters[0], carry_list());
        return;
      }
      if (repeats) tag_as_hot(counters[0]);
#pragma unroll
      for (shared_address& counter : counters) counter = own_copy_if_hot(counter);
    }

    std::uint32_t seen = 0;
#pragma unroll
    for (const shared_address counter : counters) seen |= fetch_add(counter, 1);
    take_carries_if(seen, counters);
  }

  __device__ void merge_into(count_span counts) const {
    packed_merge(shared_, layout_, merge_scratch_, counts).run([&] {
      merge_carries(counts);
      merge_hot_copies(counts);
    });
  }

 private:
  static constexpr int contended_lanes = 2;
  static constexpr int run_lanes = 20;
  static constexpr int crossing_run_lanes = 24;
  static constexpr shared_address untagged = UINT32_MAX;
  static constexpr std::uint32_t top_bits = packed_layout::carry * 0x10001;
  static constexpr std::uint32_t copies = packed_layout::copies_per_hot_counter;

  __device__ static int lanes_where(bool condition) { return __popc(__ballot_sync(all_lanes, condition)); }
  __device__ static bool has_carry(std::uint32_t word) { return (word & top_bits) != 0; }

  __device__ shared_address address_of(std::uint32_t word) const { return address_in_shared(shared_) + 4 * word; }
  __device__ shared_address carry_list() const { return address_of(layout_.carries()); }

  /// Returns the counter's whole word. The shift wraps, so it is 0 or 16.
  __device__ static std::uint32_t fetch_add(shared_address counter, std::uint32_t amount) {
    return shared_fetch_add(counter & ~3U, __funnelshift_l(0, amount, 8 * counter));
  }

  /// Clears the top bits of a counter's word and lists the counters that had one. The list's first word is its length.
  __device__ __noinline__ static void take_carries(shared_address counter, shared_address list) {
    const shared_address word = counter & ~3U;
    const std::uint32_t before = shared_fetch_and(word, ~top_bits);
    for (unsigned half = 0; half < 2; ++half) {
      if ((before >> 16 * half & packed_layout::carry) == 0) continue;
      shared_store(list + 4 * (1 + shared_fetch_add(list, 1)), word + 2 * half);
    }
  }

  template <int Items>
  __device__ static bool is_run_in_warp_of_runs(const shared_address (&counters)[Items]) {
    if (lanes_where(counters[0] == counters[Items / 2] && counters[0] == counters[Items - 1]) < run_lanes) return false;
    shared_address differences = 0;
#pragma unroll
    for (const shared_address counter : counters) differences |= counter ^ counters[0];
    return differences == 0;
  }

  /// The last lane of each run adds its length, once for all the items in a row that look the same to every lane.
  template <int Items>
  __device__ void add_runs_across_lanes(const shared_address (&counters)[Items]) const {
    std::uint32_t seen = 0;
    int first = 0;
#pragma unroll
    for (int i = 0; i < Items; ++i) {
      if (i + 1 < Items && __all_sync(all_lanes, counters[i] == counters[(i + 1) % Items])) continue;
      const std::uint32_t starts =
          __ballot_sync(all_lanes, counters[i] != __shfl_up_sync(all_lanes, counters[i], 1)) | 1;
      if ((starts >> (lane_index() + 1) % warp_size & 1) != 0)
        seen |= fetch_add(counters[i], (distance_to_marked(starts) + 1) * (i + 1 - first));
      first = i + 1;
    }
    take_carries_if(seen, counters);
  }

  /// `seen` is the union of the words that the adds found.
  template <int Items>
  __device__ void take_carries_if(std::uint32_t seen, const shared_address (&counters)[Items]) const {
    if (has_carry(seen)) [[unlikely]] {
#pragma unroll
      for (const shared_address counter : counters) take_carries(counter, carry_list());
    }
  }

  /// Tags are direct-mapped. One holds a hot counter's address, and never changes once it is set.
  __device__ std::uint32_t tag_offset(shared_address counter) const {
    std::uint32_t offset = 2 * counter & (4 * layout_.hot_counters - 4);
    asm("" : "+r"(offset));  // or the compiler masks again for each multiple of it
    return offset;
  }

  __device__ void tag_as_hot(shared_address counter) const {
    const shared_address tag = address_of(layout_.tags()) + tag_offset(counter);
    if (shared_load(tag) == untagged) shared_replace_if(tag, untagged, counter);
  }

  /// Missing a tag that is being set is harmless: the add then goes to the counter itself.
  __device__ shared_address own_copy_if_hot(shared_address counter) const {
    const std::uint32_t offset = tag_offset(counter);
    const bool is_hot = shared_load(address_of(layout_.tags()) + offset) == counter;
    return is_hot ? address_of(layout_.copies() + lane_index()) + offset * copies : counter;
  }

  /// The slot that a counter, or a copy of one, counts for.
  __device__ std::uint32_t slot_of(shared_address counter) const {
    const shared_address first_copy = address_of(layout_.copies());
    if (counter >= first_copy) counter = shared_[layout_.tags() + (counter - first_copy) / (4 * copies)];
    return (counter - address_of(0)) / 2;
  }

  __device__ void merge_carries(count_span counts) const {
    const std::uint32_t* carries = shared_ + layout_.carries();
    if (threadIdx.x >= carries[0]) return;
    add_to_slot(counts, layout_.slice, slot_of(carries[1 + threadIdx.x]), packed_layout::carry);
  }

  __device__ void merge_hot_copies(count_span counts) const {
    // The last warps take this, as the first one is busy with the grid's barrier.
    const unsigned entry = count_tuning::block_threads - 1 - threadIdx.x;
    if (entry >= layout_.hot_counters) return;
    const shared_address hot = shared_[layout_.tags() + entry];
    if (hot == untagged) return;
    std::uint32_t sum = 0;
#pragma unroll
    for (unsigned i = 0; i < copies; ++i) {
      sum += shared_[layout_.copies() + entry * copies + (i ^ lane_index())];  // each lane in its own bank
    }
    add_to_slot(counts, layout_.slice, slot_of(hot), sum);
  }

  std::uint32_t* shared_;
  packed_layout layout_;
  uint4* merge_scratch_;
};

}  // namespace heddle::detail
