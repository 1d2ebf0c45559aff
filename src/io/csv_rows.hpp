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

/// The rows that have something in them, without the empty cells that a spreadsheet pads them with.
class row_reader {
 public:
  explicit row_reader(line_reader text);

  bool next(cells& row);

  line_reader lines;
  char separator;
  std::size_t padded_size = 0;  ///< How many cells the last row had with its padding.

 private:
  row_reader(line_reader text, char given_separator) : lines(text), separator(given_separator) {}

  static char find_separator(const line_reader& text);
  void split(std::string_view line, cells& row);
  std::string_view take_quoted(std::string_view& line);
};

}  // namespace heddle::io
