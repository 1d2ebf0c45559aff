// NIST's Matrix Market format.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "io/array.hpp"
#include "io/file.hpp"

namespace heddle::io {

/// A side may be this long in any file, and beyond that 64 times the number of entries. So a tiny file cannot ask for
/// gigabytes of offsets and vectors.
inline constexpr std::size_t free_side = std::size_t{1} << 24;

/// Entries from 0, in the file's order, with the mirror images of a symmetric matrix added. Positions may repeat.
struct coordinate_matrix {
  std::size_t rows = 0;
  std::size_t columns = 0;
  bool is_complex = false;
  std::vector<std::int32_t> row_indices;
  std::vector<std::int32_t> column_indices;
  std::vector<double> values;  ///< Two for each entry if complex.

  array to_dense(const path& file) const;
};

/// Reads coordinate and array files of every field and symmetry. A pattern's entries are 1.
coordinate_matrix read_matrix_market(const path& file);

}  // namespace heddle::io
