// Reads a file in the format that its extension names.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "io/array.hpp"
#include "io/file.hpp"

namespace heddle::io {

/// Whether the name ends as that of a file that `read_array` reads.
bool has_array_extension(const path& file);
bool is_csv(const path& file);

/// Row-major.
array read_array(const path& file);

/// In the file's order, which spares a copy if that is column-major.
array read_array_as_stored(const path& file);

/// Columns of a table, by their names in a CSV header, or all by their numbers from 1.
std::vector<array> read_columns(const path& file, const std::vector<std::string>& names);

}  // namespace heddle::io
