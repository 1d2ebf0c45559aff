// Plain solvers to check tours against, and random instances.
#pragma once

#include <algorithm>
#include <cmath>
#include <numeric>
#include <random>
#include <vector>

#include <heddle/tsp.hpp>

#include "support/backends.hpp"

namespace heddle::test {

struct plain_instance {
  std::size_t cities;
  std::vector<double> distances;

  double length_of(const std::vector<int>& order, bool open) const {
    double length = 0;
    for (std::size_t i = 0; i + (open ? 1 : 0) < cities && cities > 1; ++i) {
      length += distances[order[i] * cities + order[(i + 1) % cities]];
    }
    return length;
  }

  bool is_allowed(const std::vector<int>& order, const tsp_options& options) const {
    std::vector<int> all(cities);
    std::iota(all.begin(), all.end(), 0);
    if (!std::ranges::is_permutation(order, all)) return false;
    const auto start = options.open ? options.start : options.start.value_or(0);
    return cities == 0 || ((!start || order.front() == static_cast<int>(*start)) &&
                           (!options.end || order.back() == static_cast<int>(*options.end)));
  }

  /// Tries every order of a few cities. For more it fills the textbook table of paths by set and last city.
  double shortest(const tsp_options& options) const {
    return cities <= 7 ? by_every_order(options) : by_table(options);
  }

  double by_every_order(const tsp_options& options) const {
    std::vector<int> order(cities);
    std::iota(order.begin(), order.end(), 0);
    double best = INFINITY;
    do {
      if (is_allowed(order, options)) best = std::min(best, length_of(order, options.open));
    } while (std::next_permutation(order.begin(), order.end()));
    return best;
  }

  double by_table(const tsp_options& options) const {
    const auto start = options.open ? options.start : options.start.value_or(0);
    const std::size_t sets = std::size_t{1} << cities;
    std::vector<double> paths(sets * cities, INFINITY);
    for (std::size_t city = 0; city < cities; ++city) {
      if (start.value_or(city) == city) paths[(std::size_t{1} << city) * cities + city] = 0;
    }
    for (std::size_t state = 0; state < paths.size(); ++state) {
      for (std::size_t next = 0; next < cities && paths[state] < INFINITY; ++next) {
        if ((state / cities >> next & 1) != 0) continue;
        double& longer = paths[(state / cities | std::size_t{1} << next) * cities + next];
        longer = std::min(longer, paths[state] + distances[state % cities * cities + next]);
      }
    }
    double best = INFINITY;
    for (std::size_t last = 0; last < cities; ++last) {
      const double back = options.open ? 0 : distances[last * cities + start.value_or(0)];
      if (options.end.value_or(last) == last) best = std::min(best, paths[(sets - 1) * cities + last] + back);
    }
    return best;
  }

  /// Distances are such that every sum of them is exact.
  void check(const tour& found, const tsp_options& options, double expected) const {
    CHECK(found.length == expected);
    CHECK(found.status == (std::isinf(expected) ? tour_status::no_tour : tour_status::solved));
    if (found.status != tour_status::solved) {
      CHECK(found.order.empty());
      return;
    }
    REQUIRE(is_allowed(found.order, options));
    CHECK(length_of(found.order, options.open) == expected);
  }
};

/// Symmetric or not, with many ties or none, some negative or forbidden, and with rubbish on the diagonal.
template <class T>
std::vector<T> random_distances(std::mt19937_64& random, std::size_t cities) {
  const bool is_symmetric = random() % 2 == 0;
  const std::uint64_t spread = random() % 3 == 0                               ? 3
                               : std::is_same_v<T, float> || random() % 2 == 0 ? 10'000
                                                                               : 2'000'000'000;
  const std::uint64_t forbidden_percent = random() % 3 * 35;
  std::vector<T> distances(cities * cities);
  for (std::size_t i = 0; i < distances.size(); ++i) {
    const std::size_t from = i / cities;
    const std::size_t to = i % cities;
    distances[i] = static_cast<T>(static_cast<std::int64_t>(random() % spread) - static_cast<std::int64_t>(spread / 5));
    if constexpr (std::is_floating_point_v<T>) {
      distances[i] = from == to ? NAN : random() % 100 < forbidden_percent ? INFINITY : distances[i] / 8;
    }
    if (is_symmetric && to < from) distances[i] = distances[to * cities + from];
  }
  return distances;
}

/// One of the six ways to fix the ends, among the first `cities`.
inline tsp_options random_ends(std::mt19937_64& random, std::size_t cities) {
  tsp_options options{.open = random() % 3 != 0};
  if (cities > 0 && random() % 2 == 0) options.start = random() % cities;
  if (cities > 1 && options.open && random() % 2 == 0)
    options.end = (options.start.value_or(0) + 1 + random() % (cities - 1)) % cities;
  return options;
}

}  // namespace heddle::test
