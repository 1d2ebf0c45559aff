// The ways to count keys into bins, and the choice among them.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include <heddle/context.hpp>
#include <heddle/strategy.hpp>

namespace heddle {

enum class count_strategy : std::uint8_t {
  sort,
  global_atomics,
  merged_atomics,
  multi_pass,
  privatized,
  partition,
  automatic
};

template <>
inline constexpr auto strategies<count_strategy> = std::to_array<strategy_info<count_strategy>>({
    {count_strategy::sort, "sort", "radix sort of the packed keys, then lower_bound"},
    {count_strategy::global_atomics, "global_atomics", "one atomic add on the output per sample"},
    {count_strategy::merged_atomics, "merged_atomics", "the same, after merging equal keys within a warp or a run"},
    {count_strategy::multi_pass, "multi_pass", "each pass over the input counts one slice of the bins"},
    {count_strategy::privatized, "privatized", "narrow counters private to a block or thread, then merged"},
    {count_strategy::partition, "partition", "partition by the high bits, then count the low bits privately"},
    {count_strategy::automatic, "automatic", "chosen from the sizes and the hardware"},
});

/// What every strategy is told, besides its samples and counts.
struct count_mode {
  /// Adds to the counts, which must then be 64 bits wide, instead of overwriting them.
  bool accumulate = false;

  /// A promise that lets `multi_pass` skip samples: if samples and bins are each cut into this many equal parts, a
  /// sample's key is in its own part or in no bin.
  std::size_t groups = 1;
};

struct count_options {
  count_strategy strategy = count_strategy::automatic;

  /// If set, receives the number of samples that fell in no bin, or grows by it where the counts accumulate. It points
  /// into the back end's memory.
  std::uint64_t* dropped = nullptr;

  count_mode mode{};
};

inline constexpr std::size_t max_bins = std::size_t{1} << 30;

/// What `automatic` runs. It never looks at the data.
count_strategy choose_count_strategy(const hardware& on, std::size_t samples, std::size_t bins, std::size_t groups = 1);

}  // namespace heddle
