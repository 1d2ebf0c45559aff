// The ways to combine values into bins by unsorted keys, and the choice among them.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include <heddle/context.hpp>
#include <heddle/strategy.hpp>

namespace heddle {

enum class scatter_strategy : std::uint8_t { sort, privatized, atomic, automatic };

template <>
inline constexpr auto strategies<scatter_strategy> = std::to_array<strategy_info<scatter_strategy>>({
    {scatter_strategy::sort, "sort", "stable radix sort by key, then a segmented reduce"},
    {scatter_strategy::privatized, "privatized", "bins private to a warp or thread, merged in a fixed order"},
    {scatter_strategy::atomic, "atomic", "atomic adds, behind a cache of bins", false},
    {scatter_strategy::automatic, "automatic", "the faster reproducible one, chosen from the sizes and the hardware"},
});

/// What `automatic` runs, for bins of `bin_bytes` each. It never looks at the data.
scatter_strategy choose_scatter_strategy(const hardware& on, std::size_t samples, std::size_t bins,
                                         std::size_t bin_bytes);

}  // namespace heddle
