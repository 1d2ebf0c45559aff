// Random travelling salesman instances, for the demo, the benchmarks and the tests.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "datasets/random.hpp"

namespace heddle::datasets {

/// Matrices of the distances among points in a square of side 1000. `skew` adds up to that much to each direction of an
/// edge on its own.
template <class T>
std::vector<T> make_distances(std::size_t cities, std::size_t instances = 1, std::uint64_t seed = 1, double skew = 0) {
  std::vector<T> distances(instances * cities * cities);
  for (std::size_t i = 0; i < distances.size(); ++i) {
    const std::size_t from = i / cities;
    const std::size_t to = from / cities * cities + i % cities;
    const auto along = [&](int axis) {
      return random_fraction(seed, 2 * from + axis) - random_fraction(seed, 2 * to + axis);
    };
    distances[i] = static_cast<T>(1000 * std::hypot(along(0), along(1)) + skew * random_fraction(~seed, i));
  }
  return distances;
}

/// The shortest open path that begins with `prefix`, by `std::next_permutation`.
template <class T>
T plain_shortest_path(const std::vector<T>& distances, std::size_t cities, const std::vector<int>& prefix = {}) {
  std::vector<int> order = prefix;
  for (int city = 0; city < static_cast<int>(cities); ++city) {
    if (std::ranges::count(prefix, city) == 0) order.push_back(city);
  }
  T best = INFINITY;
  do {
    T length = 0;
    for (std::size_t i = 1; i < cities; ++i) length += distances[order[i - 1] * cities + order[i]];
    best = std::min(best, length);
  } while (std::next_permutation(order.begin() + std::ssize(prefix), order.end()));
  return best;
}

}  // namespace heddle::datasets
