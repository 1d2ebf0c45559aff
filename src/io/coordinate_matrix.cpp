#include "io/coordinate_matrix.hpp"

#include <algorithm>
#include <numeric>
#include <vector>

namespace heddle::io {

std::size_t coordinate_matrix::count_positions() const {
  if (repeats) return entries() - *repeats;

  // Group the columns by row.
  std::vector<std::size_t> starts(rows + 1);
  for (const std::int32_t row : as_span(row_indices)) ++starts[row];
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  bulk_array<std::int32_t> grouped(entries());
  for (std::size_t i = 0; i < entries(); ++i) grouped[--starts[row_indices[i]]] = column_indices[i];

  std::vector<std::int32_t> last_row_of(columns, -1);
  std::size_t positions = 0;
  for (std::int32_t row = 0; std::cmp_less(row, rows); ++row) {
    for (std::size_t i = starts[row]; i < starts[row + 1]; ++i) {
      positions += std::exchange(last_row_of[grouped[i]], row) != row ? 1 : 0;
    }
  }
  return positions;
}

array coordinate_matrix::to_dense(const path& file) const {
  const span<const double> listed = parts_of(values.elements()).as<double>();
  if (rows * columns > std::max(free_side, 64 * listed.size())) {
    throw file_error(file, "a sparse ", rows, " x ", columns, " matrix is too large to use as a dense array");
  }
  array result = make_array(values.type, {rows, columns});
  const span<double> dense = result.as<double>();
  std::fill_n(dense.data(), dense.size(), 0.0);
  const std::size_t parts = is_complex() ? 2 : 1;
  for (std::size_t i = 0; i < entries(); ++i) {
    const std::size_t place = row_indices[i] * columns + column_indices[i];
    for (std::size_t part = 0; part < parts; ++part) dense[place * parts + part] += listed[i * parts + part];
  }
  return result;
}

}  // namespace heddle::io
