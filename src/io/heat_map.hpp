#pragma once

#include <ostream>

#include "io/array.hpp"

namespace heddle::io {

/// A PNG with a pixel per element of a matrix: black for zero, then dark blue to pale yellow on a log scale.
void write_heat_map(std::ostream& out, const array_view& matrix);

}  // namespace heddle::io
