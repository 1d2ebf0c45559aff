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

  constexpr binomial_table() {
    for (int n = 0; n <= max_stops; ++n) {
      at[n][0].ways = 1;
      for (int k = 1; k <= n; ++k) at[n][k] = {at[n - 1][k - 1].ways + at[n - 1][k].ways, at[n - 1][k - 1].ways};
    }
  }

  entry at[max_stops + 1][max_stops + 1] = {};
};

inline constexpr binomial_table binomials;

/// Decodes a rank from the last stop down. A rank is the sum of (s choose k) over the set's k-th least stops s.
class ranked_set {
 public:
  HEDDLE_HOST_DEVICE ranked_set(const binomial_table& table, int size, std::uint32_t rank)
      : table_(&table), left_(size), rest_(rank) {}

  HEDDLE_INLINE stop_place next(int stop) {
    const binomial_table::entry entry = table_->at[stop][left_];
    // Without a branch, as the lanes of a warp differ and a CPU cannot predict it.
    const bool is_member = rest_ >= entry.ways;
    const std::uint32_t mask = is_member ? UINT32_MAX : 0;
    rest_ -= entry.ways & mask;
    const std::uint32_t place = rest_ + (is_member ? moved_down_and_back_ : moved_down_);
    moved_down_ += (entry.ways - entry.with_last) & mask;
    moved_down_and_back_ += entry.with_last & mask;
    left_ -= is_member ? 1 : 0;
    return {is_member, place};
  }

 private:
  const binomial_table* table_;
  int left_;
  std::uint32_t rest_;
  // The terms of the members so far, once a lower stop is left out: each is one stop lower, and also one member
  // earlier if that stop was in the set.
  std::uint32_t moved_down_ = 0;
  std::uint32_t moved_down_and_back_ = 0;
};

}  // namespace heddle::detail
