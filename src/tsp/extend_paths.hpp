// The step of Held-Karp, for every layout of its table.
//
// A state is a first stop and a set of others: the cheapest way from that stop, through the set, to the outside. The
// table has a row for each first stop, in which a set has a place that ignores that stop.
#pragma once

#include <cstdint>

#include <heddle/primitives/order_scoring.hpp>

#include "tsp/route.hpp"

namespace heddle::detail {

/// Whether a stop is in a set, and the place of the rest of the set in that stop's row.
struct stop_place {
  bool is_member;
  std::uint32_t place;
};

template <int Most, class Cost>
HEDDLE_INLINE Cost least_sum(const Cost (&a)[Most], const Cost* b) {
  Cost best = a[0] + b[0];
#ifdef __CUDA_ARCH__
#pragma unroll
#else
#pragma omp simd reduction(min : best)
#endif
  for (int i = 0; i < Most; ++i) best = least<Cost>(best, a[i] + b[i]);
  return best;
}

/// Reads a set's states with `read(stop, place)`, and calls `write(stop, place, cost)` with the state that each other
/// stop makes with the whole set. So each state is read once and written once. `set.next(stop)` gives a `stop_place`,
/// and is called from the last stop down. There are at most `Most` stops.
template <int Most, class Cost, int Capacity, class Set, class Read, class Write>
HEDDLE_INLINE void extend_paths(const route<Cost, Capacity>& costs, int stops, const Set& set, Read read, Write write) {
  // In registers, with infinity for the stops that are not in the set: that spares every branch in the sums.
  Cost from[Most];
  Set members = set;
  HEDDLE_UNROLL
  for (int stop = Most - 1; stop >= 0; --stop) {
    const stop_place found = members.next(stop);
    from[stop] = found.is_member ? read(stop, found.place) : greatest<Cost>();
  }

  Set others = set;
  HEDDLE_NO_UNROLL
  for (int stop = stops - 1; stop >= 0; --stop) {
    const stop_place found = others.next(stop);
    if (!found.is_member) write(stop, found.place, least_sum(from, costs.edges[stop]));
  }
}

}  // namespace heddle::detail
