// Held-Karp with all of its table, for routes that are small: batches, and the two halves of a large one.
#pragma once

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>

#include <heddle/detail/arithmetic.hpp>
#include <heddle/tsp.hpp>

#include "tsp/extend_paths.hpp"

namespace heddle::detail {

inline constexpr int max_table_stops = max_batch_cities;
inline constexpr int few_table_stops = 12;  ///< Routes up to this size have code of their own, with shorter sums.

template <class Cost>
using small_route = route<Cost, max_table_stops>;

HEDDLE_HOST_DEVICE constexpr std::size_t table_states(int stops) {
  return (std::size_t{1} << stops) / 2 * stops;
}

/// A set's place is its mask, with the stop's own bit squeezed out.
struct masked_set {
  std::uint32_t mask;

  HEDDLE_INLINE stop_place next(int stop) const {
    const std::uint32_t below = (1U << stop) - 1;
    return {(mask >> stop & 1) != 0, (mask & below) | (mask >> 1 & ~below)};
  }
};

template <class Cost>
class whole_table {
 public:
  HEDDLE_HOST_DEVICE whole_table(const small_route<Cost>& costs, Cost* states)
      : costs_(costs), states_(states), stops_(costs.stops), row_((1U << stops_) / 2) {}

  HEDDLE_HOST_DEVICE void start_at(int stop) const { state(stop, 0) = costs_.exits[stop]; }

  /// The set's subsets must have been extended, and each stop started.
  template <int Most>
  HEDDLE_INLINE void extend(std::uint32_t set) const {
    extend_paths<Most>(
        costs_, stops_, masked_set{set}, [&](int stop, std::uint32_t place) { return state(stop, place); },
        [&](int stop, std::uint32_t place, Cost cost) { state(stop, place) = cost; });
  }

  /// Follows the full table from the outside. `best_of(score)` returns the least `score(stop)` over all stops.
  HEDDLE_CALLS_EITHER_SIDE
  template <class BestOf>
  HEDDLE_INLINE void trace(std::int32_t* order, BestOf best_of) const {
    masked_set left{(1U << stops_) - 1};
    const Cost* edges = costs_.entries;
    for (int i = 0; i < stops_; ++i) {
      const auto best = static_cast<int>(best_of([&](int stop) {
                                           const stop_place found = left.next(stop);
                                           return found.is_member
                                                      ? scored_order<Cost>{edges[stop] + state(stop, found.place),
                                                                           static_cast<std::uint64_t>(stop)}
                                                      : scored_order<Cost>::none();
                                         }).index);
      if (order != nullptr) order[i] = best;
      left.mask ^= 1U << best;
      edges = costs_.edges[best];
    }
  }

  /// On the calling thread. A set's subsets have lower masks. With so few stops, a CPU does best to keep all the
  /// results of a set in vectors, and to go through only its members.
  void solve(std::int32_t* order) const {
    constexpr int lanes = round_up(max_table_stops, 8);
    Cost into[max_table_stops][lanes] = {};
    for (int to = 0; to < stops_; ++to) {
      start_at(to);
      for (int from = 0; from < stops_; ++from) into[to][from] = costs_.edges[from][to];
    }
    const std::uint32_t all = (1U << stops_) - 1;
    for (std::uint32_t set = 1; set < all; ++set) {
      const auto state_of = [&](int stop) -> Cost& { return state(stop, masked_set{set}.next(stop).place); };
      Cost best[lanes];
      std::ranges::fill(best, greatest<Cost>());
      for (std::uint32_t members = set; members != 0; members &= members - 1) {
        const int next = std::countr_zero(members);
        const Cost rest = state_of(next);
#pragma omp simd
        for (int i = 0; i < lanes; ++i) best[i] = least<Cost>(into[next][i] + rest, best[i]);
      }
      for (std::uint32_t others = all ^ set; others != 0; others &= others - 1)
        state_of(std::countr_zero(others)) = best[std::countr_zero(others)];
    }
    trace(order, [&](const auto& score) {
      auto best = score(0);
      for (int stop = 1; stop < stops_; ++stop) best = std::min(best, score(stop));
      return best;
    });
  }

 private:
  HEDDLE_HOST_DEVICE Cost& state(int stop, std::uint32_t place) const { return states_[stop * row_ + place]; }

  const small_route<Cost>& costs_;
  Cost* states_;
  int stops_;
  std::uint32_t row_;
};

}  // namespace heddle::detail
