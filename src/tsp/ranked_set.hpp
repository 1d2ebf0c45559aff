// The sets of one size, numbered in colexicographic order, so that a layer of Held-Karp's table has no gaps.
//
// Leaving a stop out of the numbering keeps that order. So consecutive sets read, and write, consecutive places of
// each row.
#pragma once

#include <cstdint>

#include "tsp/extend_paths.hpp"

namespace heddle::detail {

struct binomial_table {
  struct alignas(8) entry {
    std::uint32_t ways;       ///< n choose k
    std::uint32_t with_last;  ///< Those that take the last of the n.
  };

  static constexpr int side = max_stops + 1;

  constexpr binomial_table() {
    for (int n = 0; n < side; ++n) {
      entries[n * side].ways = 1;
      for (int k = 1; k <= n; ++k)
        entries[n * side + k] = {at(n - 1, k - 1).ways + at(n - 1, k).ways, at(n - 1, k - 1).ways};
    }
  }

  HEDDLE_HOST_DEVICE constexpr const entry& at(int n, int k) const { return entries[n * side + k]; }

  entry entries[side * side] = {};
};

inline constexpr binomial_table binomials;

/// Decodes a rank from the last stop down. A rank is the sum of (s choose k) over the set's k-th least stops s.
class ranked_set {
 public:
  HEDDLE_HOST_DEVICE ranked_set(const binomial_table& table, int size, std::uint32_t rank)
      : column_(&table.at(0, size)), rest_(rank) {}

  /// A stop past those that the rank counts is never a member.
  HEDDLE_INLINE stop_place next(int stop) {
    const binomial_table::entry entry = column_[stop * binomial_table::side];
    if (rest_ < entry.ways) return {false, rest_ + moved_down_};
    rest_ -= entry.ways;
    const std::uint32_t place = rest_ + moved_down_and_back_;
    moved_down_ += entry.ways - entry.with_last;
    moved_down_and_back_ += entry.with_last;
    --column_;
    return {true, place};
  }

 private:
  const binomial_table::entry* column_;  ///< For the number of members that are left.
  std::uint32_t rest_;
  // The terms of the members so far, once a lower stop is left out: each is one stop lower, and also one member
  // earlier if that stop was in the set.
  std::uint32_t moved_down_ = 0;
  std::uint32_t moved_down_and_back_ = 0;
};

}  // namespace heddle::detail
