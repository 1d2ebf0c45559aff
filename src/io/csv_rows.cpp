#include "io/csv_rows.hpp"

#include <algorithm>
#include <string>

namespace heddle::io {
namespace {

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

/// A spreadsheet's #N/A or #DIV/0! is not one.
bool is_comment(std::string_view line) {
  line = trimmed(line);
  return line == "#" || line.starts_with("# ") || line.starts_with("##");
}

/// Judged by the last line with a digit in it, which is no title. Commas lose a tie, since they may be decimal marks.
char find_separator(line_reader all) {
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

row_reader::row_reader(const path& file, std::string_view text) : lines(file, text), separator(find_separator(lines)) {}

bool row_reader::next(cells& row) {
  while (const auto line = lines.next()) {
    if (is_comment(*line)) continue;
    split(*line, separator, row);
    is_padded = line->ends_with(separator) && separator != ' ';
    if (trimmed(*line) == "\"\"") row.emplace_back();  // how a lone empty cell is saved
    if (!row.empty()) return true;
  }
  return false;
}

}  // namespace heddle::io
