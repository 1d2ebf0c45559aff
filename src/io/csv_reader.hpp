// Tables of numbers, as spreadsheets and people save them.
#pragma once

#include <string>
#include <vector>

#include "io/array.hpp"
#include "io/file.hpp"

namespace heddle::io {

// Cells are parted by commas, semicolons, tabs or spaces, and may be quoted. Where commas do not part them, a comma may
// be the decimal mark. Titles and a header above the numbers, blank rows and # comments are passed over. An empty cell
// is an error. An array is int64 if every one of its cells is written as an integer, and float64 otherwise.

/// Rows x columns.
array read_csv(const path& file);

/// Whether a row has all of these names, in any letter case.
bool csv_has_columns(const path& file, const std::vector<std::string>& names);

/// The columns under these names in the header, in any letter case. Other columns may hold anything.
std::vector<array> read_csv_columns(const path& file, const std::vector<std::string>& names);

}  // namespace heddle::io
