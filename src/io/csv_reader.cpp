#include "io/csv_reader.hpp"

#include <algorithm>
#include <array>
#include <cstring>
#include <optional>

#include "io/text.hpp"

namespace heddle::io {
namespace {

using cells = std::vector<std::string_view>;

/// Splits a line, without the empty cells that a spreadsheet pads it with. A space stands for any run of blanks.
void split(std::string_view line, char separator, cells& result) {
  result.clear();
  while (!line.empty()) {
    while (!line.empty() && is_blank(line.front()) && (line.front() != separator || separator == ' ')) {
      line.remove_prefix(1);
    }
    std::size_t end = 0;
    while (end < line.size() && line[end] == '"') end = std::min(line.find('"', end + 1), line.size() - 1) + 1;
    end = std::min(line.find(separator, end), line.size());
    std::string_view cell = trimmed(line.substr(0, end));
    if (cell.size() >= 2 && cell.front() == '"' && cell.back() == '"') cell = trimmed(cell.substr(1, cell.size() - 2));
    result.push_back(cell);
    line.remove_prefix(std::min(end + 1, line.size()));
  }
  while (!result.empty() && result.back().empty()) result.pop_back();
}

std::optional<double> parse_with_either_mark(std::string_view cell) {
  if (const auto value = parse_number<double>(cell)) return value;
  std::string text(cell);
  std::ranges::replace(text, ',', '.');
  return parse_number<double>(text);
}

bool is_number(std::string_view cell) {
  return parse_with_either_mark(cell).has_value();
}

bool is_whole(std::string_view cell) {
  return parse_number<std::int64_t>(cell).has_value();
}

/// Whether a cell such as 1,234 could as well be a whole number with its thousands marked.
bool could_be_grouped(std::string_view cell, char mark) {
  if (cell.starts_with('-') || cell.starts_with('+')) cell.remove_prefix(1);
  const std::size_t at = cell.find(mark);
  return at >= 1 && at <= 3 && cell.size() == at + 4 && cell.front() != '0' &&
         cell.find_first_of("eE") == std::string_view::npos;
}

/// A spreadsheet's #N/A or #DIV/0! is not one.
bool is_comment(std::string_view line) {
  line = trimmed(line);
  return line == "#" || line.starts_with("# ") || line.starts_with("##");
}

/// Such a cell belongs to the data, even in the first row, where other text would pass for a title.
bool marks_missing_number(std::string_view cell) {
  const std::string text = lower_case(cell);
  constexpr std::array markers{"", "-", "?", "na", "n/a", "#n/a", "null", "none"};
  return std::ranges::find(markers, text) != markers.end() ||
         (text.starts_with('#') && (text.ends_with('!') || text.ends_with('?')));
}

/// The rows that have something in them.
class row_reader {
 public:
  row_reader(const path& file, std::string_view text) : lines(file, text), separator(find_separator(lines)) {}

  bool next(cells& row) {
    while (const auto line = lines.next()) {
      if (is_comment(*line)) continue;
      split(*line, separator, row);
      is_padded = line->ends_with(separator) && separator != ' ';
      if (trimmed(*line) == "\"\"") row.emplace_back();  // how a lone empty cell is saved
      if (!row.empty()) return true;
    }
    return false;
  }

  line_reader lines;
  char separator;
  bool is_padded = false;  ///< Whether the last row ended in empty cells.

 private:
  /// Judged by the last line with a digit in it, which is no title. Commas lose a tie, since they may be decimal marks.
  static char find_separator(line_reader all) {
    std::string_view sample;
    while (const auto line = all.next()) {
      if (line->find_first_of("0123456789") != std::string_view::npos && !is_comment(*line)) sample = *line;
    }
    cells row;
    for (const char candidate : {';', '\t', ',', ' '}) {
      split(sample, candidate, row);
      const bool parts_it = row.size() > 1 || (candidate == ';' && sample.ends_with(';'));
      if (parts_it && std::ranges::any_of(row, is_number)) return candidate;
    }
    return ',';
  }
};

/// Collects cells into an array, and refuses decimal marks that can be read in two ways.
class number_list {
 public:
  void add(std::string_view cell, std::size_t column, const line_reader& lines) {
    const auto fault = [&](const auto&... parts) { return lines.fault("column ", column + 1, parts...); };
    if (cell.empty()) throw fault(" is empty");
    const auto value = parse_with_either_mark(cell);
    if (!value) throw fault(" is ", in_quotes(cell), ", which is not a number");
    reals_.push_back(*value);
    if (const auto whole = integers_.size() + 1 == reals_.size() ? parse_number<std::int64_t>(cell) : std::nullopt) {
      integers_.push_back(*whole);
    }

    const bool has_comma = cell.find(',') != std::string_view::npos;
    saw_comma_ |= has_comma;
    saw_point_ |= cell.find('.') != std::string_view::npos;
    if (saw_comma_ && saw_point_) {
      throw fault(" is ", in_quotes(cell), ", but an earlier number has the other decimal mark");
    }
    if (has_comma && !could_be_grouped(cell, ',')) comma_is_decimal_ = true;
    if (has_comma && !comma_is_decimal_ && !doubt_) {
      doubt_ = fault(" is ", in_quotes(cell),
                     ", where the comma may mark decimals or thousands; write it with a point or without");
    }
  }

  array finish(io::shape extents) const {
    if (doubt_ && !comma_is_decimal_) throw file_error(*doubt_);
    array result = array_of(reals_, std::move(extents));
    if (integers_.size() == reals_.size() && !integers_.empty()) {
      result.type = element_type_of<std::int64_t>;
      std::memcpy(result.bytes.data(), integers_.data(), result.bytes.size());
    }
    return result;
  }

 private:
  std::vector<double> reals_;
  std::vector<std::int64_t> integers_;  ///< As long as every cell has been one.
  bool saw_comma_ = false;
  bool saw_point_ = false;
  bool comma_is_decimal_ = false;
  std::optional<file_error> doubt_;
};

/// Moves to the first row with a number in it. `header` gets the row before that, if there is one.
void skip_to_numbers(const path& file, row_reader& rows, cells& row, cells& header) {
  while (rows.next(row)) {
    // "Run 3" or "Report, 2024" is a title; a row of data has no fewer numbers than other cells.
    if (2 * std::ranges::count_if(row, is_number) >
        std::ranges::count_if(row, [](auto cell) { return !cell.empty(); })) {
      return;
    }
    if (std::ranges::any_of(row, is_number) && (is_number(row.front()) || row.size() == header.size())) return;
    if (std::ranges::all_of(row, marks_missing_number)) return;
    header = row;
  }
  throw file_error(file, "it has no rows of numbers");
}

}  // namespace

array read_csv(const path& file) {
  const std::string text = read_text(file);
  row_reader rows(file, text);
  cells row;
  cells header;
  skip_to_numbers(file, rows, row, header);

  // Empty columns on the left are a margin.
  const auto margin = static_cast<std::size_t>(std::ranges::find_if_not(row, &std::string_view::empty) - row.begin());
  const std::size_t first = margin < std::min(header.size(), row.size()) && header.front().empty() ? margin : 0;
  // Under a single name, two cells are more likely one number with a decimal comma, and are refused.
  const bool may_be_decimal =
      header.size() == 1 && row.size() == 2 && rows.separator == ',' && std::ranges::all_of(row, is_whole);
  const std::size_t width = may_be_decimal ? 1 : std::max(row.size(), rows.is_padded ? header.size() : 0);
  number_list numbers;
  std::size_t count = 0;
  do {
    if (row.size() > width) {
      throw rows.lines.fault("it has ", row.size(), " cells, but the table has ", width, " columns");
    }
    row.resize(width);
    for (std::size_t column = 0; column < width; ++column) {
      if (column >= first) {
        numbers.add(row[column], column, rows.lines);
      } else if (!row[column].empty()) {
        throw rows.lines.fault("column ", column + 1, " is empty in the rows above");
      }
    }
    ++count;
  } while (rows.next(row));
  return numbers.finish({count, width - first});
}

}  // namespace heddle::io
