#include "io/csv_header.hpp"

#include <algorithm>
#include <array>

#include "io/array.hpp"

namespace heddle::io {
namespace {

/// Such a cell belongs to the data, even in the first row, where other text would pass for a title.
bool marks_missing_number(std::string_view cell) {
  const std::string text = lower_case(cell);
  constexpr std::array markers{"", "-", "?", "na", "n/a", "#n/a", "null", "none"};
  return std::ranges::find(markers, text) != markers.end() ||
         (text.starts_with('#') && (text.ends_with('!') || text.ends_with('?')));
}

/// Such as (3.5), $12 or 1,234.5: digits and no letter.
bool is_misspelt_number(std::string_view cell) {
  if (cell.starts_with("\u2212")) cell.remove_prefix(3);  // the typographic minus
  const auto may_be_letter = [](unsigned char c) { return c >= 'A'; };
  return std::ranges::any_of(cell, is_digit) && std::ranges::none_of(cell, may_be_letter);
}

bool has_number_at(const cells& row, std::size_t place) {
  return place < row.size() && is_number(row[place]);
}

/// "Run 3" or "Report, 2024" is a title; a row of data has more numbers than other cells.
bool is_mostly_numbers(const cells& row) {
  return 2 * std::ranges::count_if(row, is_number) >
         std::ranges::count_if(row, [](auto cell) { return !cell.empty(); });
}

/// A row that lines up with its neighbours may be damaged data, which must not pass for a title.
bool may_be_data(const cells& row, const cells& above, const cells& below, const std::vector<std::size_t>& numbers) {
  const auto both_have_number = [&](std::size_t n) { return has_number_at(row, n - 1) && has_number_at(below, n - 1); };
  if (std::ranges::any_of(row, is_number)) {
    return is_mostly_numbers(row) || is_number(row.front()) || row.size() == above.size() ||
           (below.size() == row.size() && is_mostly_numbers(below)) || std::ranges::any_of(numbers, both_have_number) ||
           (below.empty() && !numbers.empty());
  }
  if (row == cells{""})
    return std::ranges::any_of(below, is_number) || std::ranges::all_of(below, marks_missing_number);
  if (std::ranges::all_of(row, marks_missing_number)) return true;

  // A row whose only number is damaged has none left to show that it is data.
  if (row.size() != below.size() || std::ranges::count_if(below, is_number) != 1) return false;
  const std::string_view cell = row[std::ranges::find_if(below, is_number) - below.begin()];
  return (!cell.empty() && marks_missing_number(cell)) || is_misspelt_number(cell);
}

struct text_row {
  cells row;
  std::size_t padded_size = 0;
  std::size_t line = 0;
};

/// The first row of data and the two rows above it, which may have no cells.
struct table_top {
  text_row title;
  text_row header;
  text_row data;
};

table_top skip_to_data(row_reader& rows, const std::vector<std::size_t>& numbers) {
  row_reader ahead = rows;
  const auto read_row = [&] {
    text_row next;
    if (!ahead.next(next.row)) return text_row{};
    return text_row{std::move(next.row), ahead.padded_size, ahead.lines.number()};
  };
  for (table_top top{{}, {}, read_row()}; !top.data.row.empty();) {
    const row_reader past_row = ahead;
    text_row below = read_row();
    if (may_be_data(top.data.row, top.header.row, below.row, numbers)) return top;
    const bool is_excel_hint = top.data.row.front().starts_with("sep=");
    top = {std::move(top.header), is_excel_hint ? text_row{} : std::move(top.data), std::move(below)};
    rows = past_row;
  }
  throw file_error(rows.lines.file(), "it has no rows of numbers");
}

/// With one number to a row, a header under a title looks just like a damaged number under a header.
void refuse_doubtful_header(const path& file, const table_top& top) {
  const cells& data = top.data.row;
  const cells& title = top.title.row;
  const bool lines_up = title.size() == data.size() || (data.size() > 1 && title.size() > data.size());
  if (std::ranges::count_if(data, is_number) != 1 || !lines_up || top.title.line + 1 != top.header.line ||
      title == cells{""}) {
    return;
  }
  const std::size_t place = std::ranges::find_if(data, is_number) - data.begin();
  throw file_error(file, "line ", top.header.line, ": column ", place + 1, " is ",
                   in_quotes(place < top.header.row.size() ? top.header.row[place] : ""),
                   ", which is not a number; if it is the column's name, leave a blank line between it and the title");
}

/// A first row such as id,2023,2024 may be a header, if the next row has a number where it has text.
void refuse_doubtful_data(row_reader rows, const table_top& top) {
  cells row;
  cells below;
  if (top.header.row.size() >= top.data.row.size() || !rows.next(row)) return;
  const line_reader at_row = rows.lines;
  if (!rows.next(below)) return;
  for (std::size_t place = 0; place < row.size(); ++place) {
    if (is_number(row[place]) || !has_number_at(below, place)) continue;
    throw at_row.fault(
        "column ", place + 1, " is ", in_quotes(row[place]),
        " above a number, so this row may be a header or data; give the columns names that are not numbers");
  }
}

bool has_all(const cells& row, const std::vector<std::string>& names) {
  return std::ranges::none_of(names, [&](const std::string& name) { return places_of(name, row).empty(); });
}

file_error no_such_column(row_reader rows, const std::vector<std::string>& names) {
  cells likeliest;
  for (cells row; rows.next(row);) {
    if (row.size() >= likeliest.size() && std::ranges::none_of(row, is_number)) likeliest = row;
  }
  if (likeliest.empty())
    return file_error(rows.lines.file(), "it has no row of names; give the columns' numbers, from 1");
  std::string listed;
  for (std::size_t place = 0; place < std::min<std::size_t>(likeliest.size(), 20); ++place) {
    listed += (listed.empty() ? "" : ", ") + in_quotes(likeliest[place]);
  }
  const auto missing =
      std::ranges::find_if(names, [&](const auto& name) { return places_of(name, likeliest).empty(); });
  return file_error(rows.lines.file(), "it has no column called ", in_quotes(*missing), "; it has ", listed);
}

}  // namespace

std::vector<std::size_t> places_of(std::string_view name, const cells& row) {
  std::vector<std::size_t> exact;
  std::vector<std::size_t> alike;
  name = trimmed(name);
  for (std::size_t place = 0; place < row.size(); ++place) {
    if (row[place] == name) exact.push_back(place);
    if (equal_in_any_case(row[place], name)) alike.push_back(place);
  }
  return exact.empty() ? alike : exact;
}

cells skip_to_header(row_reader& rows, const std::vector<std::string>& names, std::size_t last_line) {
  cells header;
  cells row;
  const auto is_data = [&](const std::string& name) { return has_number_at(row, places_of(name, header).front()); };
  for (row_reader ahead = rows; ahead.next(row);) {
    if (has_all(row, names)) {
      header = row;
      rows = ahead;
    } else if (header.empty() ? ahead.lines.number() > last_line : std::ranges::any_of(names, is_data)) {
      break;
    }
  }
  return header;
}

table_layout find_named_columns(row_reader& rows, const std::vector<std::string>& names) {
  const cells header = skip_to_header(rows, names);
  if (header.empty()) throw no_such_column(rows, names);
  table_layout layout{header.size(), 0, {}};
  for (const std::string& name : names) {
    const auto found = places_of(name, header);
    if (found.size() > 1) throw rows.lines.fault("more than one column is called ", in_quotes(name));
    layout.places.push_back(found.front());
  }
  return layout;
}

table_layout find_numbered_columns(row_reader& rows, const std::vector<std::size_t>& numbers) {
  const table_top top = skip_to_data(rows, numbers);
  refuse_doubtful_header(rows.lines.file(), top);
  if (!numbers.empty()) refuse_doubtful_data(rows, top);
  const cells& header = top.header.row;
  const cells& data = top.data.row;

  table_layout layout;
  const std::size_t empty_cells = std::ranges::find_if_not(data, &std::string_view::empty) - data.begin();
  if (empty_cells < std::min(header.size(), data.size()) && header.front().empty()) layout.margin = empty_cells;

  // Under a single name, two cells are more likely one number with a decimal comma, and are refused.
  const auto is_whole = [](std::string_view cell) { return parse_number<std::int64_t>(cell).has_value(); };
  const bool may_be_decimal = top.header.padded_size == 1 && header != cells{""} && data.size() == 2 &&
                              rows.separator == ',' && std::ranges::all_of(data, is_whole);
  const bool is_padded = top.data.padded_size > data.size();
  layout.width = may_be_decimal     ? 1
                 : !numbers.empty() ? std::max(top.data.padded_size, rows.separator == ' ' ? 0 : header.size())
                                    : std::max(data.size(), is_padded ? header.size() : 0);

  const std::size_t columns = layout.width - layout.margin;
  for (std::size_t i = 0; numbers.empty() && i < columns; ++i) layout.places.push_back(layout.margin + i);
  for (const std::size_t number : numbers) {
    require_column(rows.lines.file(), number, columns);
    layout.places.push_back(layout.margin + number - 1);
  }
  return layout;
}

}  // namespace heddle::io
