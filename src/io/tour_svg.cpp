#include "io/tour_svg.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include <fmt/format.h>

namespace heddle::io {
namespace {

constexpr double side = 640;
constexpr double margin = 40;

/// Only printable ASCII is sure to be valid XML, whatever the bytes of a file's name were.
std::string as_xml_text(std::string_view text) {
  std::string escaped;
  for (const char c : text) {
    escaped += c == '<'   ? "&lt;"
               : c == '>' ? "&gt;"
               : c == '&' ? "&amp;"
                          : std::string(1, c >= ' ' && c <= '~' ? c : '?');
  }
  return escaped;
}

struct page {
  std::vector<point> places;
  double width = 2 * margin;
  double height = 2 * margin;
};

/// Scales both axes alike, and turns y down.
page lay_out(const cities& map) {
  page result{map.places};
  for (std::size_t city = result.places.size(); city < map.count; ++city) {
    const double angle = 2 * std::numbers::pi * static_cast<double>(city) / static_cast<double>(map.count);
    result.places.push_back({std::sin(angle), std::cos(angle), 0});
  }
  if (result.places.empty()) return result;
  const auto extremes = [&](int axis) {
    const auto [least, most] = std::ranges::minmax(result.places, {}, [=](const point& place) { return place[axis]; });
    return std::pair(least[axis], most[axis]);
  };
  const auto [left, right] = extremes(0);
  const auto [bottom, top] = extremes(1);
  const double extent = std::max(right - left, top - bottom);
  const auto scaled = [&](double length) { return extent > 0 ? length / extent * side : 0; };
  for (point& place : result.places) place = {margin + scaled(place[0] - left), margin + scaled(top - place[1]), 0};
  result.width = std::max(result.width + scaled(right - left), side / 2);
  result.height += scaled(top - bottom);
  return result;
}

}  // namespace

void write_tour_svg(std::ostream& out, const cities& map, const std::vector<int>& order, bool is_closed,
                    std::string_view title) {
  const auto [places, width, height] = lay_out(map);
  out << fmt::format(
             R"(<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {0:.0f} {1:.0f}" width="{0:.0f}" height="{1:.0f}" font-family="sans-serif" font-size="12">)",
             width, height)
      << "\n<rect width=\"100%\" height=\"100%\" fill=\"white\"/>\n"
      << fmt::format("<text x=\"10\" y=\"18\" font-size=\"14\">{}</text>\n", as_xml_text(title))
      << (is_closed ? "<polygon" : "<polyline") << R"( fill="none" stroke="#0072b2" stroke-width="2" points=")";
  for (const int city : order) out << fmt::format("{:.1f},{:.1f} ", places[city][0], places[city][1]);
  out << "\"/>\n";
  for (const int city : order) {
    const auto [x, y, z] = places[city];
    out << fmt::format(R"(<circle cx="{:.1f}" cy="{:.1f}" r="4" fill="{}"/>)", x, y,
                       city == order.front() ? "#d55e00" : "black")
        << fmt::format("<text x=\"{:.1f}\" y=\"{:.1f}\">{}</text>\n", x + 6, y - 6, city);
  }
  out << "</svg>\n";
}

}  // namespace heddle::io
