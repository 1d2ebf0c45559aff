#include "tsp/instance.hpp"

#include <algorithm>

namespace heddle::detail {

distance_table distance_table::of(const distance_view& view) {
  if (!view.is_coordinates && view.cities != view.columns) {
    throw argument_error("distances is ", view.cities, " x ", view.columns,
                         ", not square; for a table of points, pass heddle::coordinates(table)");
  }
  return {view.values.data(), view.values.type(), view.columns, view.is_coordinates};
}

tour_ends tour_ends::of(bool open, std::optional<std::size_t> start, std::optional<std::size_t> end,
                        std::size_t cities) {
  const auto checked = [&](const char* name, std::optional<std::size_t> city) {
    if (city && *city >= cities)
      throw argument_error(name, " is ", *city, ", but there are ", cities, " cities, numbered from 0");
    return city ? static_cast<int>(std::min<std::size_t>(*city, INT32_MAX)) : free;
  };
  const int first = checked("start", start);
  if (!open) {
    if (end) throw argument_error("a closed tour has no end; ask for an open path");
    return {true, std::max(first, 0), std::max(first, 0)};
  }
  if (start && start == end && cities > 1) {
    throw argument_error("start and end are both ", *start, "; a path that returns is a closed tour");
  }
  return {false, first, checked("end", end)};
}

}  // namespace heddle::detail
