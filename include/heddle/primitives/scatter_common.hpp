// What the scatter strategies share on both back ends.
#pragma once

#include <cstddef>
#include <cstdint>
#include <type_traits>

#include <heddle/primitives/for_each.hpp>
#include <heddle/primitives/reduction.hpp>
#include <heddle/primitives/samples.hpp>

namespace heddle {

/// The default start of a scatter: the bins keep what they hold.
struct keep_bins {};

namespace detail {

template <class Samples, class T>
void check_scatter(const context& ctx, const Samples& samples, span<T> bins) {
  if (bins.size() > INT32_MAX) throw argument_error("there are ", bins.size(), " bins; the limit is ", INT32_MAX);
  check_samples(ctx, samples, {bytes_of("bins", bins)});
}

template <class T, class Start>
struct start_bin {
  T* bins;
  Start start;

  HEDDLE_CALLS_EITHER_SIDE
  HEDDLE_HOST_DEVICE void operator()(std::size_t bin) const { bins[bin] = start(bin); }
};

template <class Executor, class T, class Start>
void prepare_bins([[maybe_unused]] const Executor& exec, [[maybe_unused]] span<T> bins, [[maybe_unused]] Start start) {
  if constexpr (!std::is_same_v<Start, keep_bins>) {
    for_each_index(exec, bins.size(), start_bin<T, Start>{bins.data(), start});
  }
}

/// A bin's place in a direct-mapped cache. Bins that all fit never collide, nor do most of a column of a 2-D histogram.
HEDDLE_HOST_DEVICE constexpr std::uint32_t cache_slot(std::uint32_t bin, int slot_bits) {
  return (bin ^ bin >> slot_bits) & ((1U << slot_bits) - 1);
}

}  // namespace detail
}  // namespace heddle
