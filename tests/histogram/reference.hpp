// Plain loops to check histograms against, and the check of every strategy.
#pragma once

#include <cstdint>
#include <numeric>
#include <utility>
#include <vector>

#include <heddle/histogram.hpp>

#include "support/backends.hpp"

namespace heddle::test {

template <class T>
bool has_bin(T value, std::size_t bins) {
  return std::cmp_greater_equal(+value, 0) && std::cmp_less(+value, bins);
}

template <class T>
std::vector<std::uint64_t> reference_bincount(span<const T> keys, std::size_t bins) {
  std::vector<std::uint64_t> counts(bins);
  for (const T key : keys) {
    if (has_bin(key, bins)) ++counts[key];
  }
  return counts;
}

template <class T>
std::vector<std::uint64_t> reference_histogram2d(span<const T> a, span<const T> b, std::size_t rows,
                                                 std::size_t columns) {
  std::vector<std::uint64_t> counts(rows * columns);
  for (std::size_t i = 0; i < a.size(); ++i) {
    if (has_bin(a[i], rows) && has_bin(b[i], columns)) ++counts[a[i] * columns + b[i]];
  }
  return counts;
}

/// `count(counts, options)` must give `expected`, and drop the rest of `samples`, by every strategy. Wide counts must
/// also accumulate.
template <class Count, class Run>
void check_every_strategy(const context& ctx, std::size_t samples, const std::vector<std::uint64_t>& expected,
                          Run count) {
  const std::uint64_t kept = std::accumulate(expected.begin(), expected.end(), std::uint64_t{0});
  std::vector<std::uint64_t> twice = expected;
  for (std::uint64_t& total : twice) total *= 2;
  for (const auto& strategy : strategies<histogram_strategy>) {
    CAPTURE(strategy.name, samples, expected.size(), sizeof(Count));
    auto counts = poisoned<Count>(ctx, expected.size());
    auto dropped = poisoned<std::uint64_t>(ctx, 1);
    count(counts, histogram_options{.strategy = strategy.id, .dropped = dropped.data()});
    CHECK(first_difference(counts.to_vector(), expected) == -1);
    CHECK(dropped.read(0) == samples - kept);
    if constexpr (sizeof(Count) == sizeof(std::uint64_t)) {
      count(counts, histogram_options{.strategy = strategy.id, .dropped = dropped.data(), .accumulate = true});
      CHECK(first_difference(counts.to_vector(), twice) == -1);
      CHECK(dropped.read(0) == 2 * (samples - kept));
    }
  }
}

/// The first `skip` keys are left out, which moves the start of the array off its alignment.
template <class Count = std::uint32_t, class T>
void check_bincount(const context& ctx, const std::vector<T>& keys, std::size_t bins, std::size_t skip = 0) {
  const buffer stored(ctx, keys);
  const auto used = as_span(stored).subspan(skip);
  check_every_strategy<Count>(ctx, used.size(), reference_bincount(as_span(keys).subspan(skip), bins),
                              [&](auto& counts, auto options) { bincount(ctx, used, counts, options); });
}

/// Pairs `a[i + shift]` with `b[i]`, so that the two arrays are aligned differently.
template <class Count = std::uint32_t, class T>
void check_histogram2d(const context& ctx, const std::vector<T>& a, const std::vector<T>& b, std::size_t rows,
                       std::size_t columns, std::size_t shift = 0) {
  const buffer stored_a(ctx, a);
  const buffer stored_b(ctx, b);
  const std::size_t size = a.size() - shift;
  const auto expected = reference_histogram2d(as_span(a).last(size), as_span(b).first(size), rows, columns);
  check_every_strategy<Count>(ctx, size, expected, [&](auto& counts, auto options) {
    histogram2d(ctx, as_span(stored_a).last(size), as_span(stored_b).first(size), as_matrix(counts, rows, columns),
                options);
  });
}

}  // namespace heddle::test
