// NIST's Matrix Market format.
#pragma once

#include "io/coordinate_matrix.hpp"
#include "io/file.hpp"

namespace heddle::io {

/// Reads coordinate and array files of every field and symmetry. A pattern's entries are 1. A side may be
/// `free_side`, or 64 times the number of entries.
coordinate_matrix read_matrix_market(const path& file);

}  // namespace heddle::io
