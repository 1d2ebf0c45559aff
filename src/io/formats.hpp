// Picks a file's format by its extension.
#pragma once

#include <cstddef>

#include "io/array.hpp"
#include "io/file.hpp"

namespace heddle::io {

array read_array(const path& file);

/// Throws unless `write_array` has a format for this name and rank, so that a long job need not fail at its end.
void require_writable(const path& file, std::size_t rank);

/// Writes the file whole or not at all.
void write_array(const path& file, const array_view& data);

}  // namespace heddle::io
