// A table's text, as rows of cells.
#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "io/text.hpp"

namespace heddle::io {

using cells = std::vector<std::string_view>;

/// A number whose decimal mark is a point or a comma.
std::optional<double> parse_with_either_mark(std::string_view cell);

bool is_number(std::string_view cell);

/// The rows that have something in them.
struct row_reader {
  row_reader(const path& file, std::string_view text);

  bool next(cells& row);

  line_reader lines;
  char separator;
  bool is_padded = false;  ///< Whether the last row ended in empty cells.
};

}  // namespace heddle::io
