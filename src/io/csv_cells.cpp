#include "io/csv_cells.hpp"

#include <algorithm>
#include <array>

#include "io/csv_rows.hpp"

namespace heddle::io {
namespace {

/// Whether a cell such as 1,234 could as well be a whole number with its thousands marked.
bool could_be_grouped(std::string_view cell, char mark) {
  if (cell.starts_with('-') || cell.starts_with('+')) cell.remove_prefix(1);
  const std::size_t at = cell.find(mark);
  return at >= 1 && at <= 3 && cell.size() == at + 4 && cell.front() != '0' &&
         cell.find_first_of("eE") == std::string_view::npos;
}

/// A typographic minus or a no-break space does not show in a message.
bool hides_odd_character(std::string_view cell) {
  return std::ranges::any_of(cell, is_digit) && std::ranges::any_of(cell, [](unsigned char c) { return c > 127; });
}

constexpr auto total_words =
    std::to_array<std::string_view>({"total", "totals", "subtotal", "totale", "totaal", "gesamt", "summe"});

/// These also name ordinary things, so they count only in the last row.
constexpr auto statistic_words = std::to_array<std::string_view>({"sum", "average", "mean"});

}  // namespace

file_error cell_parser::fault(const sighting& where, std::string_view cause) const {
  return file_error(lines_.file(), "line ", where.line, ": column ", where.column + 1, " is ", in_quotes(where.cell),
                    ", ", cause);
}

double cell_parser::parse_noting_marks(std::string_view cell, std::size_t column) {
  const sighting here{lines_.number(), column, cell};
  if (cell.empty()) throw lines_.fault("column ", column + 1, " is empty");
  const bool has_comma = find_nearby(cell, ',') != cell.size();
  const bool has_point = find_nearby(cell, '.') != cell.size();
  const auto value = has_comma ? parse_with_either_mark(cell) : parse_number<double>(cell);
  if (!value) {
    throw fault(here, hides_odd_character(cell) ? "which is not a number: it has a character that is not ASCII"
                                                : "which is not a number");
  }
  saw_comma_ |= has_comma;
  saw_point_ |= has_point;
  if (saw_comma_ && saw_point_) throw fault(here, "but an earlier number has the other decimal mark");

  if (has_comma && !comma_is_decimal_) {
    comma_is_decimal_ = !could_be_grouped(cell, ',');
    if (!first_comma_) first_comma_ = here;
  } else if (!has_comma && !point_is_decimal_) {
    point_is_decimal_ = has_point && !could_be_grouped(cell, '.');
    column_marks& marks = columns_[column];
    marks.has_bare_number |= !has_point && is_digit(cell.back());
    if (has_point && !marks.first_point) marks.first_point = here;
  }
  return *value;
}

void cell_parser::finish() const {
  if (first_comma_ && !comma_is_decimal_) {
    throw fault(*first_comma_, "where the comma may mark decimals or thousands; write it with a point or without");
  }
  // A column that has three decimals throughout is taken at its word.
  for (const column_marks& marks : columns_) {
    if (point_is_decimal_ || !marks.first_point || !marks.has_bare_number) continue;
    throw fault(*marks.first_point, "where the point may mark decimals or thousands; add a 0 to it, or drop the point");
  }
}

void totals_guard::look_at_word(std::string_view label, std::size_t column) {
  std::string_view word = label;
  if (word.ends_with(':')) word.remove_suffix(1);
  constexpr std::string_view suffix = " total";  // as in Grand Total
  if (word.size() > suffix.size() && equal_in_any_case(word.substr(word.size() - suffix.size()), suffix))
    word = "total";
  const auto is_word = [&](std::string_view known) { return equal_in_any_case(word, known); };
  const bool is_statistic = std::ranges::any_of(statistic_words, is_word);
  if (!is_statistic && std::ranges::none_of(total_words, is_word)) return;
  sightings& seen = found_[{column, label}];
  seen = {seen.count + 1, lines_.number(), is_statistic || (seen.count > 0 && !is_word("subtotal"))};
}

void totals_guard::finish(std::size_t last_row_line) const {
  for (const auto& [key, seen] : found_) {
    // A label that repeats is a category.
    if (seen.may_be_data && (seen.count > 1 || seen.line != last_row_line)) continue;
    throw file_error(lines_.file(), "line ", seen.line, ": column ", key.first + 1, " is ", in_quotes(key.second),
                     ", so this row seems to sum up the others; delete the row, or change its label if it is data");
  }
}

}  // namespace heddle::io
