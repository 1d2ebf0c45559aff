// The costs of a problem, as the strategies read them.
#pragma once

#include <heddle/detail/host_device.hpp>

namespace heddle::detail {

/// A set of stops is a 32-bit mask, and its rank fits in 32 bits.
inline constexpr int max_stops = 32;

template <class Cost, int Most = max_stops>
struct route {
  alignas(16) Cost edges[Most][Most];  ///< By source. Those past `stops` are 0.
  Cost entries[Most];
  Cost exits[Most];
  int stops;

  /// `stops` stands for the outside.
  HEDDLE_HOST_DEVICE Cost operator()(int from, int to) const {
    return from == stops ? entries[to] : to == stops ? exits[from] : edges[from][to];
  }

  /// Sets the costs to `cost(from, to)`: every `stride`th from `first`, so that threads can share the work.
  HEDDLE_CALLS_EITHER_SIDE
  template <class EdgeCost>
  HEDDLE_HOST_DEVICE void fill(int count, const EdgeCost& cost, int first = 0, int stride = 1) {
    if (first == 0) stops = count;
    for (int i = first; i < (count + 2) * Most; i += stride) {
      const int row = i / Most;
      const int stop = i % Most;
      const auto value = static_cast<Cost>(stop >= count ? 0 : row <= count ? cost(row, stop) : cost(stop, count));
      (row < count ? edges[row] : row == count ? entries : exits)[stop] = value;
    }
  }

  route reversed() const {
    route result{};
    result.fill(stops, [&](int from, int to) { return (*this)(to, from); });
    return result;
  }

  friend bool operator==(const route&, const route&) = default;
};

}  // namespace heddle::detail
