// Tables of numbers, as spreadsheets and people save them.
#pragma once

#include <string>
#include <vector>

#include "io/array.hpp"
#include "io/text.hpp"

namespace heddle::io {

/// Cells are parted by commas, semicolons, tabs or spaces, and may be quoted. Where commas do not part them, a comma
/// may be the decimal mark. Titles and a header above the numbers, blank rows and # comments are passed over. An empty
/// cell is an error. An array is int64 if every one of its cells is written as an integer, and float64 otherwise.
class csv_file {
 public:
  explicit csv_file(const path& file) : text_(file) {}

  /// Rows x columns.
  array table() const;

  /// By their names in the header, in any letter case, or all by their numbers from 1. Other columns may hold anything
  /// but the label of a row of totals.
  std::vector<array> columns(const std::vector<std::string>& names) const;

  /// `names` and those of `optional` that are beside them in the header; or none, if no header has all of `names`.
  std::vector<std::string> find_names(std::vector<std::string> names, const std::vector<std::string>& optional) const;

 private:
  text_file text_;
};

/// What `names` spell if all of them are numbers, and otherwise none.
std::vector<std::size_t> as_column_numbers(const std::vector<std::string>& names);

}  // namespace heddle::io
