// A sparse matrix as a file lists it.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>

#include "io/array.hpp"
#include "io/file.hpp"

namespace heddle::io {

/// Entries from 0, in the file's order, and then the mirror images of a symmetric matrix. Positions may repeat.
struct coordinate_matrix {
  std::size_t rows = 0;
  std::size_t columns = 0;
  bulk_array<std::int32_t> row_indices;
  bulk_array<std::int32_t> column_indices;
  array values{element_type_of<double>, {0}, {}};  ///< float64 or complex128.

  /// How many entries repeat an earlier position, if the file's order shows it.
  std::optional<std::size_t> repeats;

  std::size_t entries() const { return row_indices.size(); }
  bool is_complex() const { return values.type == complex_doubles; }

  /// How many positions have an entry.
  std::size_t count_positions() const;

  array to_dense(const path& file) const;
};

}  // namespace heddle::io
