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

/// Square, with zeros on its diagonal and nothing negative. Two cities often start so by chance, so two rows must also
/// be symmetric.
bool may_be_distances(const columns& table) {
  for (std::size_t i = 0; i < table.size(); ++i) {
    if (table[i].size() != table.size() || table[i][i] != 0 || std::ranges::min(table[i]) < 0) return false;
  }
  return table.size() > 2 || (table.size() == 2 && table[0][1] == table[1][0] && table[0][1] > 0);
}

columns picked_columns(const path& file, const std::vector<array>& picked) {
  columns result;
  for (const array& column : picked) {
    require_real(file, column);
    result.push_back(to_doubles(column.elements()));
  }
  return result;
}

columns all_columns(const path& file, const array& table) {
  require_real(file, table);
  const std::size_t width = table.shape.size() == 2 ? table.shape[1] : 0;
  constexpr const char* matrix_advice = "a matrix of distances goes in a TSPLIB file, as an EXPLICIT FULL_MATRIX";
  if (width < 2 || width > 3) {
    throw file_error(file, "its shape is ", to_string(table.shape),
                     ", but a city takes a row of 2 or 3 coordinates; pick them with --columns",
                     width > 3 && width == table.shape[0] ? std::string("; ") + matrix_advice : "");
  }
  columns result;
  while (result.size() < width) result.push_back(to_doubles(column_of(table, result.size()).elements()));
  if (may_be_distances(result)) {
    throw file_error(file, "its diagonal is zero, so it may hold distances; for coordinates give --columns ",
                     width == 2 ? "1,2" : "1,2,3", "; ", matrix_advice);
  }
  if (width == 3 && counts_rows(result.front())) {
    throw file_error(
        file, "its first column may number the cities or be a coordinate; give --columns 2,3 or --columns 1,2,3");
  }
  return result;
}

columns read_coordinates(const path& file, const std::vector<std::string>& names) {
  if (!names.empty()) return picked_columns(file, read_columns(file, names));
  if (!is_csv(file)) return all_columns(file, read_array_as_stored(file));
  const csv_file text(file);
  const std::vector<std::string> usual = text.find_names({"x", "y"}, {"z"});
  return usual.empty() ? all_columns(file, text.table()) : picked_columns(file, text.columns(usual));
}

}  // namespace

cities read_cities(const path& file, const std::vector<std::string>& names) {
  const std::string extension = extension_of(file);
  if (extension == ".tsp" || extension == ".atsp") {
    if (!names.empty()) throw file_error(file, "a TSPLIB file has no columns to pick");
    return read_tsplib(file);
  }
  if (!has_array_extension(file))
    throw file_error(file, "cannot tell which format to read; end the name in .tsp, .atsp, .npy or .csv");

  const columns axes = read_coordinates(file, names);
  if (axes.front().empty()) throw file_error(file, "it lists no cities");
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
