// What a tour costs. Every kind of tour becomes one problem: the best order of the stops, which are the cities that are
// not fixed ends, on a way from the outside and back to it.
#pragma once

#include <cfloat>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <optional>

#include <heddle/detail/arithmetic.hpp>
#include <heddle/tsp.hpp>

#include "primitives/value_at.hpp"

namespace heddle::detail {

struct distance_table {
  const void* data;
  element_type type;
  std::size_t columns;
  bool is_coordinates;
  std::size_t first_row = 0;  ///< Of this instance, in a batch.

  /// Checks the shape, the type and the memory.
  static distance_table of(const distance_view& view);

  HEDDLE_HOST_DEVICE bool is_whole() const { return !is_coordinates && type.kind != number_kind::floating_point; }
  HEDDLE_HOST_DEVICE bool is_float() const { return !is_coordinates && !is_whole() && type.bytes == sizeof(float); }
  HEDDLE_HOST_DEVICE double at(int row, std::size_t column) const {
    return value_at(data, type, (first_row + row) * columns + column);
  }

  /// NaN between points whose distance is not finite.
  HEDDLE_HOST_DEVICE double operator()(int from, int to) const {
    if (!is_coordinates) return at(from, to);
    double squares = 0;
    for (std::size_t axis = 0; axis < columns; ++axis) {
      const double difference = at(from, axis) - at(to, axis);
      squares += rounded_product(difference, difference);
    }
    return squares <= DBL_MAX ? sqrt(squares) : NAN;
  }
};

/// The fixed ends. A closed tour has one city as both.
struct tour_ends {
  static constexpr int free = -1;

  bool is_closed;
  int start;
  int end;

  /// Checks them against the most cities that there may be.
  static tour_ends of(bool open, std::optional<std::size_t> start, std::optional<std::size_t> end, std::size_t cities);

  HEDDLE_HOST_DEVICE bool suit(int cities) const {
    if (cities == 0) return true;
    return start < cities && end < cities && (is_closed || start != end || start == free || cities == 1);
  }

  HEDDLE_HOST_DEVICE int count() const { return (start != free ? 1 : 0) + (end != free && end != start ? 1 : 0); }
};

/// What an edge's distance rules out. Those of all edges are joined with `|`.
namespace edge_flags {
inline constexpr unsigned needs_double = 1;
inline constexpr unsigned overflows = 2;
inline constexpr unsigned is_invalid = 4;
}  // namespace edge_flags

struct instance {
  /// A double holds a sum of 64 whole numbers below this.
  static constexpr double cap = 0x1p47;

  distance_table distances;
  tour_ends ends;
  int cities;

  HEDDLE_HOST_DEVICE int stops() const { return cities == 0 ? 0 : cities - ends.count(); }

  HEDDLE_HOST_DEVICE int city_of(int stop) const {
    const int low = ends.start < ends.end ? ends.start : ends.end;
    const int high = ends.start < ends.end ? ends.end : ends.start;
    if (low != tour_ends::free && low != high && stop >= low) ++stop;
    return high != tour_ends::free && stop >= high ? stop + 1 : stop;
  }

  /// Of an edge's two ends, where `stops()` is the outside.
  HEDDLE_HOST_DEVICE int source_of(int from) const { return from == stops() ? ends.start : city_of(from); }
  HEDDLE_HOST_DEVICE int target_of(int to) const { return to == stops() ? ends.end : city_of(to); }

  /// Whole distances are capped where a sum of them would not be exact. That can only make a tour look shorter, so a
  /// best tour that takes no capped edge is the best one.
  HEDDLE_HOST_DEVICE double cost(int from, int to) const {
    const int source = source_of(from);
    const int target = target_of(to);
    if (source == tour_ends::free || target == tour_ends::free || source == target || (from == to && stops() > 0))
      return 0;
    const double distance = distances(source, target);
    return distances.is_whole() && distance > cap ? cap : distance;
  }

  HEDDLE_HOST_DEVICE unsigned flags_of(double edge_cost) const {
    if (edge_cost == HUGE_VAL) return 0;
    if (!(edge_cost > -HUGE_VAL)) return edge_flags::is_invalid;
    const double most = fabs(edge_cost) * cities;
    if (most > DBL_MAX / 2 || (distances.is_whole() && edge_cost <= -cap)) return edge_flags::overflows;
    // Floats are summed as floats. So are whole numbers whose sums a float holds exactly.
    const bool suits_float =
        distances.is_float() ? most <= FLT_MAX / 2 : most <= 0x1p24 && edge_cost == floor(edge_cost);
    return suits_float ? 0 : edge_flags::needs_double;
  }

  /// Turns an order of the stops, in the first places of `order`, into one of the cities.
  HEDDLE_HOST_DEVICE tour_summary finish(std::int32_t* order) const {
    double length = 0;
    bool is_capped = false;
    for (int i = 0; i <= stops() && cities > 0; ++i) {
      const double edge = cost(i == 0 ? stops() : order[i - 1], i == stops() ? stops() : order[i]);
      is_capped |= distances.is_whole() && edge >= cap;
      length += edge;
    }
    if (is_capped || length == HUGE_VAL) return {is_capped ? tour_status::overflow : tour_status::no_tour, HUGE_VAL};

    const int first = ends.start != tour_ends::free && cities > 0 ? 1 : 0;
    for (int i = stops() - 1; i >= 0; --i) order[first + i] = city_of(order[i]);
    if (first == 1) order[0] = ends.start;
    if (first + stops() < cities) order[cities - 1] = ends.end;
    return {tour_status::solved, length};
  }
};

}  // namespace heddle::detail
