// Held-Karp with all of its table, for routes that are small: batches, and the two halves of a large one.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>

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

  /// On the calling thread. A set's subsets have lower masks.
  void solve(std::int32_t* order) const {
    for (int stop = 0; stop < stops_; ++stop) start_at(stop);
    for (std::uint32_t set = 1; set + 1 < 1U << stops_; ++set) {
      stops_ <= few_table_stops ? extend<few_table_stops>(set) : extend<max_table_stops>(set);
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
