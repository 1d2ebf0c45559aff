#include "io/csv_rows.hpp"

#include <algorithm>
#include <string>

namespace heddle::io {
namespace {

/// A spreadsheet's #N/A or #DIV/0! is not one.
bool is_comment(std::string_view line) {
  line = trimmed(line);
  return line.starts_with('#') && (line.size() == 1 || line[1] == ' ' || line[1] == '#');
}

std::string_view take_last_line(std::string_view& text) {
  const std::size_t start = text.find_last_of("\r\n") + 1;
  const std::string_view line = text.substr(start);
  text = text.substr(0, std::max<std::size_t>(start, 1) - 1);
  return line;
}

}  // namespace

std::optional<double> parse_with_either_mark(std::string_view cell) {
  if (const auto value = parse_number<double>(cell)) return value;
  std::string text(cell);
  std::ranges::replace(text, ',', '.');
  return parse_number<double>(text);
}

bool is_number(std::string_view cell) {
  return parse_with_either_mark(cell).has_value();
}

row_reader::row_reader(line_reader text) : row_reader(text, find_separator(text)) {}

/// Judged by the last line with a digit in it, which is no title. Commas lose a tie, since they may be decimal marks.
char row_reader::find_separator(const line_reader& text) {
  cells row;
  for (std::string_view rest = text.unread(); !rest.empty();) {
    const std::string_view line = take_last_line(rest);
    if (std::ranges::none_of(line, is_digit) || is_comment(line)) continue;
    const bool is_part_of_a_row = std::ranges::count(line, '"') % 2 == 1;
    for (const char candidate : {';', '\t', ',', ' '}) {
      if (candidate == ' ' && is_part_of_a_row) break;
      row_reader({text.file(), {}}, candidate).split(line, row);
      const bool parts_it = row.size() > 1 || (candidate == ';' && line.ends_with(';'));
      if (parts_it && std::ranges::any_of(row, is_number)) return candidate;
    }
    if (!is_part_of_a_row) break;
  }
  return ',';
}

/// Takes a cell that starts with a quote off `line`, which grows if the cell has line breaks in it.
std::string_view row_reader::take_quoted(std::string_view& line) {
  const line_reader start = lines;
  const bool is_lone_line = start.number() == 0;  // from find_separator, which may have cut a row
  std::size_t end = 1;
  do {
    std::size_t quote = line.find('"', end);
    while (quote == std::string_view::npos) {
      if (is_lone_line) return std::exchange(line, line.substr(line.size()));
      const auto more = lines.next();
      if (!more) throw start.fault("a quote is opened but never closed");
      end = line.size();
      line = {line.begin(), more->end()};
      quote = line.find('"', end);
    }
    end = quote + 2;
  } while (line.substr(end - 1).starts_with('"'));

  const std::string_view cell = trimmed(line.substr(0, line.find(separator, end - 1)));
  const bool ends_at_quote = cell.size() == end - 1;
  // A stray quote must not swallow the rows up to the next quoted cell.
  if (!ends_at_quote && lines.number() != start.number()) throw start.fault("a quote is opened but never closed");
  line.remove_prefix(std::min(line.find(separator, end - 1), line.size()));
  return ends_at_quote ? trimmed(cell.substr(1, cell.size() - 2)) : cell;
}

/// A space as the separator stands for any run of blanks.
void row_reader::split(std::string_view line, cells& row) {
  row.clear();
  for (const char mark = separator;; line.remove_prefix(1)) {
    while (!line.empty() && is_blank(line.front()) && (line.front() != mark || mark == ' ')) line.remove_prefix(1);
    if (line.starts_with('"')) {
      row.push_back(take_quoted(line));
    } else {
      const std::size_t end = find_nearby(line, mark);
      const std::string_view cell = trimmed(line.substr(0, end));
      row.emplace_back(cell.data(), cell.size());
      line.remove_prefix(end);
    }
    if (line.empty()) break;
  }
  padded_size = row.size();
  while (!row.empty() && row.back().empty()) row.pop_back();
  if (separator == ' ') padded_size = row.size();
}

bool row_reader::next(cells& row) {
  while (const auto line = lines.next()) {
    if (is_comment(*line)) continue;
    split(*line, row);
    if (row.empty() && trimmed(*line) == "\"\"") row.emplace_back();  // how a lone empty cell is saved
    if (!row.empty()) return true;
  }
  return false;
}

}  // namespace heddle::io
