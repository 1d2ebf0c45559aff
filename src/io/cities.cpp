#include "io/cities.hpp"

#include <algorithm>
#include <cmath>

#include "io/csv_reader.hpp"
#include "io/formats.hpp"
#include "io/tsplib.hpp"

namespace heddle::io {
namespace {

using columns = std::vector<std::vector<double>>;

/// 0, 1, 2... or 1, 2, 3...
bool counts_rows(const std::vector<double>& column) {
  return column.size() > 1 && (column.front() == 0 || column.front() == 1) &&
         std::ranges::adjacent_find(column, [](double a, double b) { return b != a + 1; }) == column.end();
}

columns whole_table(const path& file) {
  const array table = read_array(file);
  if (table.shape.size() != 2 || table.shape[1] < 2 || table.shape[1] > 3 || table.type.kind == number_kind::complex) {
    throw file_error(file, "its shape is ", to_string(table.shape),
                     ", but a city takes a row of 2 or 3 real coordinates; pick them with --columns");
  }
  const std::vector<double> values = to_doubles(table.elements());
  columns result(table.shape[1]);
  for (std::size_t i = 0; i < values.size(); ++i) result[i % result.size()].push_back(values[i]);
  if (result.size() == 3 && counts_rows(result.front())) {
    throw file_error(
        file, "its first column may number the cities or be a coordinate; give --columns 2,3 or --columns 1,2,3");
  }
  return result;
}

columns read_coordinates(const path& file, std::vector<std::string> names) {
  for (const std::vector<std::string>& usual : {std::vector<std::string>{"x", "y", "z"}, {"x", "y"}}) {
    if (names.empty() && is_csv(file) && csv_has_columns(file, usual)) names = usual;
  }
  if (names.empty()) return whole_table(file);
  columns result;
  for (const array& column : read_columns(file, names)) {
    if (column.type.kind == number_kind::complex) throw file_error(file, "it holds complex numbers, not real ones");
    result.push_back(to_doubles(column.elements()));
  }
  return result;
}

}  // namespace

cities read_cities(const path& file, const std::vector<std::string>& names) {
  const std::string extension = extension_of(file);
  if (extension == ".tsp" || extension == ".atsp") {
    if (!names.empty()) throw file_error(file, "a TSPLIB file has no columns to pick");
    return read_tsplib(file);
  }
  if (!has_array_extension(file))
    throw file_error(file, "cannot tell its format; the name should end in .tsp, .atsp, .csv or .npy");

  const columns axes = read_coordinates(file, names);
  cities result{file.stem().string(), axes.front().size(), std::vector<point>(axes.front().size()), {}};
  for (std::size_t city = 0; city < result.count; ++city) {
    for (std::size_t axis = 0; axis < axes.size(); ++axis) {
      if (!std::isfinite(axes[axis][city]))
        throw file_error(file, "city ", city, ", from 0, has a coordinate that is not finite");
      result.places[city].at(axis) = axes[axis][city];
    }
  }
  return result;
}

}  // namespace heddle::io
