#include "io/tsplib_distances.hpp"

#include <algorithm>
#include <cmath>

namespace heddle::io {
namespace {

double nearest(double value) {
  return std::floor(value + 0.5);
}

point spans(const point& a, const point& b) {
  return {std::abs(a[0] - b[0]), std::abs(a[1] - b[1]), std::abs(a[2] - b[2])};
}

double squared(const point& a, const point& b) {
  const auto [x, y, z] = spans(a, b);
  return x * x + y * y + z * z;
}

double euclidean(const point& a, const point& b) {
  return nearest(std::sqrt(squared(a, b)));
}

double ceiling(const point& a, const point& b) {
  return std::ceil(std::sqrt(squared(a, b)));
}

double pseudo_euclidean(const point& a, const point& b) {
  return std::ceil(std::sqrt(squared(a, b) / 10));
}

double manhattan(const point& a, const point& b) {
  const auto [x, y, z] = spans(a, b);
  return nearest(x + y + z);
}

double maximum(const point& a, const point& b) {
  return nearest(std::ranges::max(spans(a, b)));
}

/// The published optima depend on these exact constants.
double geographic(const point& a, const point& b) {
  constexpr double pi = 3.141592;  // NOLINT(modernize-use-std-numbers)
  constexpr double earth_radius = 6378.388;
  const auto radians = [](double coordinate) { return pi * geo_degrees(coordinate) / 180; };
  const double across = std::cos(radians(a[1]) - radians(b[1]));
  const double apart = std::cos(radians(a[0]) - radians(b[0]));
  const double together = std::cos(radians(a[0]) + radians(b[0]));
  const double cosine = std::clamp(0.5 * ((1 + across) * apart - (1 - across) * together), -1.0, 1.0);
  return std::floor(earth_radius * std::acos(cosine) + 1);
}

constexpr auto types = std::to_array<weight_type>({
    {"EUC_2D", 2, euclidean},
    {"EUC_3D", 3, euclidean},
    {"CEIL_2D", 2, ceiling},
    {"ATT", 2, pseudo_euclidean},
    {"GEO", 2, geographic},
    {"MAN_2D", 2, manhattan},
    {"MAN_3D", 3, manhattan},
    {"MAX_2D", 2, maximum},
    {"MAX_3D", 3, maximum},
});

constexpr auto formats = std::to_array<weight_format>({
    {"FULL_MATRIX", true, true, true},
    {"UPPER_ROW", false, false, true},
    {"LOWER_ROW", true, false, false},
    {"UPPER_DIAG_ROW", false, true, true},
    {"LOWER_DIAG_ROW", true, true, false},
    {"UPPER_COL", true, false, false},
    {"LOWER_COL", false, false, true},
    {"UPPER_DIAG_COL", true, true, false},
    {"LOWER_DIAG_COL", false, true, true},
});

}  // namespace

std::span<const weight_type> weight_types() {
  return types;
}

double geo_degrees(double coordinate) {
  const double degrees = std::trunc(coordinate);  // as the optima need, though the format's text says to round
  return degrees + 5 * (coordinate - degrees) / 3;
}

std::size_t weight_format::place_of(std::size_t from, std::size_t to, std::size_t cities) const {
  if (has_lower && has_upper) return from * cities + to;
  const auto [low, high] = std::minmax(from, to);
  if (has_lower) return weights_for(high) + low;
  return weights_for(cities) - weights_for(cities - low) + high - low - (has_diagonal ? 0 : 1);
}

std::span<const weight_format> weight_formats() {
  return formats;
}

}  // namespace heddle::io
