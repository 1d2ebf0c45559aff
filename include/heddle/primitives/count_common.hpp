// What the counting strategies share on both back ends.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <type_traits>

#include <heddle/context.hpp>
#include <heddle/count_span.hpp>
#include <heddle/count_strategy.hpp>
#include <heddle/detail/arithmetic.hpp>
#include <heddle/error.hpp>
#include <heddle/primitives/count_tuning.hpp>
#include <heddle/primitives/samples.hpp>

namespace heddle::detail {

inline named_bytes bytes_of(count_span counts) {
  return {"counts", counts.address(), counts.size_bytes()};
}

/// Checks the arguments of a count, and says whether there is anything to write.
template <class Samples>
bool check_count(const context& ctx, const Samples& samples, count_span counts) {
  if (counts.size() > max_bins) throw argument_error("counts has ", counts.size(), " bins; the limit is ", max_bins);
  if (samples.size > counts.max_count()) {
    throw argument_error("counts holds at most ", counts.max_count(), " a bin, but there are ", samples.size,
                         " samples; use 64-bit counts");
  }
  check_memory(ctx, samples, bytes_of(counts));
  return counts.size() != 0;
}

/// How many passes over the input `bins` take when `capacity` fit in one.
inline std::size_t passes_needed(count_strategy strategy, std::size_t bins, std::size_t capacity) {
  const std::size_t passes = ceil_div(bins, capacity);
  if (passes > count_tuning::max_passes) {
    throw unsupported_error(name(strategy), " would read the input ", passes, " times for ", bins,
                            " bins; the limit is ", count_tuning::max_passes);
  }
  return passes;
}

inline void clear(const context& ctx, count_span counts) {
  ctx.fill_bytes(counts.address(), 0, counts.size_bytes());
}

/// Calls `visit` with a zero of the narrowest type that the keys of `bins` bins are sorted as.
template <class Visitor>
void with_sort_key(std::size_t bins, Visitor visit) {
  if (bins <= std::size_t{1} << 16) {
    visit(std::uint16_t{});
  } else {
    visit(std::uint32_t{});
  }
}

/// Sorts `keys`, all below `counts.size()`, and adds the length of each run to its bin. Compiled once, in the library.
void add_sorted_runs(const context& ctx, span<std::uint16_t> keys, count_span counts);
void add_sorted_runs(const context& ctx, span<std::uint32_t> keys, count_span counts);

/// Stores `samples` less the sum of `counts`. Deriving it keeps it out of every hot loop.
void store_dropped(const context& ctx, std::size_t samples, count_span counts, std::uint64_t* dropped);

}  // namespace heddle::detail
