// The cells below a table's header: numbers, and labels that must not mark totals.
#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <string_view>
#include <vector>

#include "io/text.hpp"

namespace heddle::io {

/// Reads cells as numbers, and refuses decimal marks that can be read in two ways. Errors name the line of `lines`.
class cell_parser {
 public:
  cell_parser(const line_reader& lines, char separator, std::size_t width)
      : lines_(lines), point_is_decimal_(separator != ';'), columns_(point_is_decimal_ ? 0 : width) {}

  std::optional<std::int64_t> parse_whole(std::string_view cell, std::size_t column) {
    const auto value = parse_number<std::int64_t>(cell);
    if (value && !point_is_decimal_) columns_[column].has_bare_number = true;
    return value;
  }

  double parse(std::string_view cell, std::size_t column) {
    if (saw_point_ && point_is_decimal_) {
      if (const auto value = parse_number<double>(cell)) return *value;
    }
    return parse_noting_marks(cell, column);
  }

  /// Call after the last cell, which may be the one that settles a doubt.
  void finish() const;

  bool saw_comma() const { return saw_comma_; }
  bool saw_point() const { return saw_point_; }

  /// Whether a cell that is yet to come could make one that was read ambiguous.
  bool has_doubt() const { return saw_point_ && !point_is_decimal_; }

 private:
  struct sighting {
    std::size_t line;
    std::size_t column;
    std::string_view cell;
  };

  struct column_marks {
    bool has_bare_number = false;
    std::optional<sighting> first_point;
  };

  double parse_noting_marks(std::string_view cell, std::size_t column);
  file_error fault(const sighting& where, std::string_view cause) const;

  const line_reader& lines_;
  bool saw_comma_ = false;
  bool saw_point_ = false;
  bool comma_is_decimal_ = false;
  bool point_is_decimal_;  ///< Semicolons come from countries where it marks thousands.
  std::optional<sighting> first_comma_;
  std::vector<column_marks> columns_;
};

/// Refuses a row that sums up the others, by its label in a column that is not read.
class totals_guard {
 public:
  explicit totals_guard(const line_reader& lines) : lines_(lines) {}

  void look_at(std::string_view label, std::size_t column) {
    if (!label.empty() && !is_digit(label.back())) look_at_word(label, column);
  }

  void finish(std::size_t last_row_line) const;

  bool has_doubt() const { return !found_.empty(); }

 private:
  struct sightings {
    std::size_t count = 0;
    std::size_t line = 0;
    bool may_be_data = false;
  };

  void look_at_word(std::string_view label, std::size_t column);

  const line_reader& lines_;
  std::map<std::pair<std::size_t, std::string_view>, sightings> found_;  ///< By column and label.
};

}  // namespace heddle::io
