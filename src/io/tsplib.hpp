// TSPLIB's .tsp and .atsp files (G. Reinelt, TSPLIB 95).
#pragma once

#include "io/cities.hpp"
#include "io/file.hpp"

namespace heddle::io {

/// Time and memory follow the file's length, whatever its DIMENSION says.
cities read_tsplib(const path& file);

}  // namespace heddle::io
