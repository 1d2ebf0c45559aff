// Where a table's titles and header end, and its data begins.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "io/csv_rows.hpp"

namespace heddle::io {

struct table_layout {
  std::size_t width = 0;            ///< The most cells that a row may have.
  std::size_t margin = 0;           ///< Columns on the left that must stay empty.
  std::vector<std::size_t> places;  ///< Of the columns to read, from 0.
};

/// Moves `rows` to just before the data. `numbers` count from 1, after any margin; none means every column.
table_layout find_numbered_columns(row_reader& rows, const std::vector<std::size_t>& numbers);

/// Moves `rows` past the header.
table_layout find_named_columns(row_reader& rows, const std::vector<std::string>& names);

/// Moves `rows` past the last row above the data that has all of `names`, and returns that row, or no cells
/// if there is none up to `last_line`.
cells skip_to_header(row_reader& rows, const std::vector<std::string>& names, std::size_t last_line = SIZE_MAX);

/// The cells that spell `name`, or else those that do in another letter case.
std::vector<std::size_t> places_of(std::string_view name, const cells& row);

}  // namespace heddle::io
