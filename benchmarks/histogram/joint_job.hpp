// Pairs in a back end's memory, their 256 x 256 histogram, and the judge of it.
#pragma once

#include <cstdint>
#include <functional>
#include <type_traits>
#include <vector>

#include <heddle/compare.hpp>
#include <heddle/histogram.hpp>

#include "datasets/keys.hpp"
#include "harness.hpp"

namespace heddle::bench {

inline constexpr int joint_side = 256;
inline constexpr int joint_bins = joint_side * joint_side;

/// The range of floating-point samples. Its edges are no round numbers.
inline constexpr double joint_low = -3.7;
inline constexpr double joint_high = 5.3;

/// Turns bin numbers into samples, each somewhere well inside its bin.
template <class T>
void spread_over_bins(std::vector<T>& values) {
#pragma omp parallel for
  for (std::size_t i = 0; i < values.size(); ++i) {
    const double place = values[i] + 0.01 + 0.98 * datasets::random_fraction(7, i);
    values[i] = static_cast<T>(joint_low + place * (joint_high - joint_low) / joint_side);
  }
}

template <class T>
struct joint_job {
  /// The arrays start `skew` and `2 * skew` elements into their allocations.
  joint_job(const context& on, const datasets::key_recipe& recipe, std::size_t skew = 0)
      : ctx(on),
        a_storage(ctx, recipe.size + skew),
        b_storage(ctx, recipe.size + 2 * skew),
        a(as_span(a_storage).last(recipe.size)),
        b(as_span(b_storage).last(recipe.size)),
        counts(ctx, joint_bins) {
    const auto keys = datasets::make_keys(recipe);
    auto host = datasets::split_keys<T>(keys);
    if constexpr (std::is_floating_point_v<T>) {
      for (auto* column : {&host.a, &host.b}) spread_over_bins(*column);
    }
    ctx.copy_bytes(a.data(), host.a.data(), a.size_bytes());
    ctx.copy_bytes(b.data(), host.b.data(), b.size_bytes());
    ctx.synchronize();
    judge = same_as(ctx, counts, datasets::plain_counts(keys, joint_bins));
  }

  double time(const std::function<void()>& run) const { return checked_time(ctx, run, judge); }

  double time(histogram_strategy strategy) {
    if constexpr (std::is_floating_point_v<T>) {
      return time(own_axis(), strategy);
    } else {
      return time([&] { histogram2d(ctx, a, b, counts, {.strategy = strategy}); });
    }
  }

  double time(const axis& bins, histogram_strategy strategy = histogram_strategy::automatic) {
    return time([&] { histogram(ctx, {{a, bins}, {b, bins}}, counts, {.strategy = strategy}); });
  }

  static axis own_axis() {
    return std::is_floating_point_v<T> ? axis::regular(joint_side, joint_low, joint_high) : axis::integer(joint_side);
  }

  double time_reading() const {
    return median_microseconds(ctx, [&] { read_once(ctx, {a, b}); }, {.runs = 41});
  }

  context ctx;
  buffer<T> a_storage;
  buffer<T> b_storage;
  span<T> a;
  span<T> b;
  buffer<std::uint32_t> counts;
  referee judge;
};

}  // namespace heddle::bench
