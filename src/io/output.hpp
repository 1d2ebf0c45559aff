// Writes a file in the format that its extension names.
#pragma once

#include <cstddef>

#include "io/array.hpp"
#include "io/file.hpp"

namespace heddle::io {

/// Throws unless `write_array` has a format for this name and rank, so that a long job need not fail at its end.
void require_writable(const path& file, std::size_t rank);
void require_folder_of(const path& file);

/// Writes the file whole or not at all.
void write_array(const path& file, const array_view& data);

}  // namespace heddle::io
