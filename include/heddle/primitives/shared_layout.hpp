// How counters are laid out in a block's shared memory. Plain C++, so that the choice of strategy can read it.
#pragma once

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>

#include <heddle/detail/arithmetic.hpp>
#include <heddle/detail/host_device.hpp>

namespace heddle::detail {

/// The run of bins that a block counts, and the slot that each one has.
///
/// One slot in 129 is left empty, or keys that differ by a power of two (a column of a 2-D histogram) would share a
/// bank. Keys outside the slice go to a spare slot per lane, so that the hot loop has no branch.
struct bin_slice {
  static constexpr std::uint32_t unpadded_run = 128;
  static constexpr std::uint32_t spare_slots = 64;

  std::uint32_t first;
  std::uint32_t size;

  HEDDLE_HOST_DEVICE static constexpr std::uint32_t padded(std::uint32_t offset) {
    return offset + offset / unpadded_run;
  }

  /// The most bins that fit in `slots`.
  static constexpr std::size_t capacity(std::size_t slots) {
    return slots / (unpadded_run + 1) * unpadded_run - spare_slots;
  }

  HEDDLE_HOST_DEVICE constexpr std::uint32_t used_slots() const { return padded(size - 1) + 1; }
  HEDDLE_HOST_DEVICE constexpr std::uint32_t all_slots() const { return padded(size + spare_slots); }

  HEDDLE_HOST_DEVICE constexpr std::uint32_t slot_of(std::uint32_t key, std::uint32_t lane) const {
    const std::uint32_t offset = key - first;
    const std::uint32_t spare = size + 2 * lane;  // a word of its own, even among 16-bit counters
    return padded(offset < spare ? offset : spare);
  }

  HEDDLE_HOST_DEVICE constexpr std::uint32_t bin_of(std::uint32_t slot) const {
    return first + slot - slot / (unpadded_run + 1);
  }
};

/// A 32-bit counter per slot.
struct wide_layout {
  static constexpr std::size_t capacity(std::size_t shared_bytes) { return bin_slice::capacity(shared_bytes / 16 * 4); }
  HEDDLE_HOST_DEVICE static constexpr std::uint32_t words(bin_slice slice) { return round_up(slice.all_slots(), 4); }
};

/// How `multi_pass` deals out its work. A row of the grid counts one slice of the bins of a bundle of groups, and the
/// blocks of a row share that bundle's samples.
struct pass_grid {
  std::size_t shares;
  std::size_t passes;  ///< Slices per bundle.
  std::size_t bundle_groups;
  std::size_t bundles;
};

/// A block takes `tile` samples a step, and holds at most `capacity` bins.
pass_grid plan_passes(std::size_t samples, std::size_t bins, std::size_t groups, std::size_t multiprocessors,
                      std::size_t capacity, std::size_t tile);

/// Two 16-bit counters per word, then the copies of hot counters, their tags, and the list of carries. Offsets are
/// words.
struct packed_layout {
  static constexpr std::uint32_t segment_slots = 512;  ///< What a warp merges at a time.
  static constexpr std::uint32_t copies_per_hot_counter = 32;
  static constexpr std::uint32_t carry = 0x8000;
  static constexpr std::uint32_t max_samples = 1U << 24;  ///< Per block and launch; it bounds the list of carries.
  static constexpr std::uint32_t carry_words = max_samples / carry + 1;  ///< With the list's length.

  bin_slice slice;
  std::uint32_t hot_counters;  ///< A power of two.

  /// Hot counters get at most a sixth of shared memory.
  static constexpr std::uint32_t hot_counters_for(std::size_t shared_bytes) {
    return static_cast<std::uint32_t>(
        std::min<std::size_t>(256, std::bit_floor(shared_bytes / 6 / sizeof(std::uint32_t) / copies_per_hot_counter)));
  }

  static constexpr std::size_t capacity(std::size_t shared_bytes) {
    const std::size_t extras = hot_counters_for(shared_bytes) * (copies_per_hot_counter + 1) + carry_words;
    const std::size_t slots = 2 * (shared_bytes / sizeof(std::uint32_t) - extras);
    return bin_slice::capacity(slots / segment_slots * segment_slots);
  }

  HEDDLE_HOST_DEVICE constexpr std::uint32_t segments() const { return ceil_div(slice.used_slots(), segment_slots); }
  HEDDLE_HOST_DEVICE constexpr std::uint32_t copies() const { return round_up(slice.all_slots(), segment_slots) / 2; }
  HEDDLE_HOST_DEVICE constexpr std::uint32_t tags() const { return copies() + hot_counters * copies_per_hot_counter; }
  HEDDLE_HOST_DEVICE constexpr std::uint32_t carries() const { return tags() + hot_counters; }
  HEDDLE_HOST_DEVICE constexpr std::uint32_t words() const { return carries() + carry_words; }
};

}  // namespace heddle::detail
