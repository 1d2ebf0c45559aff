#pragma once

#include <ostream>

#include "io/array.hpp"

namespace heddle::io {

/// Numbers only, each of which reads back exactly: a matrix row or a vector element per line.
/// A complex number takes two cells.
void write_csv(std::ostream& out, const array_view& data);

}  // namespace heddle::io
