// What the counting strategies share on both back ends.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <type_traits>

#include <heddle/buffer.hpp>
#include <heddle/context.hpp>
#include <heddle/count_span.hpp>
#include <heddle/count_strategy.hpp>
#include <heddle/detail/arithmetic.hpp>
#include <heddle/error.hpp>
#include <heddle/primitives/count_tuning.hpp>
#include <heddle/primitives/samples.hpp>

namespace heddle::detail {

inline named_bytes bytes_of_dropped(const std::uint64_t* dropped) {
  return {"dropped", dropped, dropped != nullptr ? sizeof(*dropped) : 0};
}

/// Checks the arguments of a count, and says whether there is anything to write.
template <class Samples>
bool check_count(const context& ctx, const Samples& samples, count_span counts, count_mode mode) {
  if (counts.size() > max_bins) throw argument_error("counts has ", counts.size(), " bins; the limit is ", max_bins);
  if (mode.accumulate && counts.max_count() <= UINT32_MAX) {
    throw argument_error("counts that accumulate could wrap at 32 bits; use 64-bit counts");
  }
  if (mode.groups == 0 || samples.size % mode.groups != 0 || counts.size() % mode.groups != 0) {
    throw argument_error(samples.size, " samples and ", counts.size(), " bins do not make ", mode.groups,
                         " equal groups");
  }
  if (samples.size / mode.groups > counts.max_count()) {
    throw argument_error("counts holds at most ", counts.max_count(), " a bin, but there are ",
                         samples.size / mode.groups, " samples; use 64-bit counts");
  }
  check_samples(ctx, samples, {counts.bytes("counts")});
  return counts.size() != 0;
}

inline count_strategy strategy_for(const hardware& on, std::size_t samples, count_span counts,
                                   const count_options& options) {
  return options.strategy == count_strategy::automatic
             ? choose_count_strategy(on, samples, counts.size(), options.mode.groups)
             : options.strategy;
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

inline void clear_unless_accumulating(const context& ctx, count_span counts, count_mode mode) {
  if (!mode.accumulate) ctx.fill_bytes(counts.address(), 0, counts.size_bytes());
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

/// Derives the number of dropped samples from the sum of the counts, which keeps it out of every hot loop. It is made
/// before counting, and finished after.
class dropped_tally {
 public:
  dropped_tally(const context& ctx, count_span counts, const count_options& options);

  void finish(std::size_t samples);

 private:
  context context_;
  count_span counts_;
  std::uint64_t* dropped_;
  buffer<std::uint64_t> minus_earlier_;  ///< Minus the sum of the counts beforehand. Empty unless they accumulate.
};

}  // namespace heddle::detail
