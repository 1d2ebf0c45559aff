// Shuffles of any trivially copyable type across a whole warp.
#pragma once

#include <cstdint>
#include <cstring>

#include <heddle/detail/arithmetic.hpp>
#include <heddle/primitives/cuda/executor.cuh>

namespace heddle::detail {

template <class T, class Shuffle>
__device__ __forceinline__ T shuffle_words(T value, Shuffle shuffle) {
  std::uint32_t words[ceil_div(sizeof(T), sizeof(std::uint32_t))] = {};
  memcpy(words, static_cast<const void*>(&value), sizeof(T));
#pragma unroll
  for (std::uint32_t& word : words) word = shuffle(word);
  memcpy(static_cast<void*>(&value), words, sizeof(T));
  return value;
}

template <class T>
__device__ __forceinline__ T from_lane(const T& value, unsigned lane) {
  return shuffle_words(value, [=](std::uint32_t word) { return __shfl_sync(all_lanes, word, static_cast<int>(lane)); });
}

/// The first `distance` lanes keep their own value.
template <class T>
__device__ __forceinline__ T from_lane_below(const T& value, unsigned distance) {
  return shuffle_words(value, [=](std::uint32_t word) { return __shfl_up_sync(all_lanes, word, distance); });
}

/// Combines, in order, the values from `reach` lanes below up to this lane's own.
template <class T, class Operator>
__device__ __forceinline__ T combine_lanes_below(T value, unsigned reach, const Operator& combine,
                                                 unsigned max_lanes = warp_size) {
#pragma unroll
  for (unsigned distance = 1; distance < warp_size && distance < max_lanes; distance *= 2) {
    const T below = from_lane_below(value, distance);
    if (distance <= reach) value = combine(below, value);
  }
  return value;
}

/// How far below this lane the nearest of the lanes in `marked` is, this one included; as far as lane 0 if there is
/// none.
__device__ __forceinline__ unsigned distance_to_marked(std::uint32_t marked) {
  return __clz(static_cast<int>((marked | 1) << (warp_size - 1 - lane_index())));
}

/// For each key, the lanes whose keys agree with it in their low `key_bits`. A vote per bit takes half the time of
/// `__match_any_sync` when most keys differ.
template <int Items>
__device__ __forceinline__ void find_peers(const std::uint32_t (&keys)[Items], int key_bits,
                                           std::uint32_t (&peers)[Items]) {
#pragma unroll
  for (std::uint32_t& lanes : peers) lanes = all_lanes;
#pragma unroll 1
  for (std::uint32_t bit = 1U << (key_bits - 1); bit != 0; bit /= 2) {
#pragma unroll
    for (int i = 0; i < Items; ++i) {
      const bool is_set = (keys[i] & bit) != 0;
      const std::uint32_t set_in = __ballot_sync(all_lanes, is_set);
      peers[i] &= is_set ? set_in : ~set_in;
    }
  }
}

/// Combines the values of each set of peers, in a fixed order. The lowest lane of a set gets the result, and is the
/// only one for which this returns true.
template <class T, class Operator>
__device__ __forceinline__ bool combine_peers(std::uint32_t peers, T& value, const Operator& combine) {
  // Pointer jumping along each list of peers.
  const std::uint32_t above = peers & (~1U << lane_index());
  int next = __ffs(static_cast<int>(above)) - 1;
  while (__any_sync(all_lanes, next >= 0)) {
    const T next_value = from_lane(value, next);
    const int after_next = from_lane(next, next);
    if (next >= 0) {
      value = combine(value, next_value);
      next = after_next;
    }
  }
  return (peers ^ above) == 1U << lane_index();
}

}  // namespace heddle::detail
