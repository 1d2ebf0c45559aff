// NumPy's .npy format.
#pragma once

#include <ostream>

#include "io/array.hpp"
#include "io/file.hpp"

namespace heddle::io {

/// Reads versions 1 to 3, in either endianness, and keeps the order. Booleans become uint8.
array read_npy(const path& file);

void write_npy(std::ostream& out, const array_view& data);

}  // namespace heddle::io
