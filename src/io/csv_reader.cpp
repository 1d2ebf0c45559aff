#include "io/csv_reader.hpp"

#include <algorithm>
#include <array>
#include <cstring>
#include <optional>

#include "io/csv_rows.hpp"

namespace heddle::io {
namespace {

bool is_whole(std::string_view cell) {
  return parse_number<std::int64_t>(cell).has_value();
}

/// Whether a cell such as 1,234 could as well be a whole number with its thousands marked.
bool could_be_grouped(std::string_view cell) {
  if (cell.starts_with('-') || cell.starts_with('+')) cell.remove_prefix(1);
  const std::size_t at = cell.find(',');
  return at >= 1 && at <= 3 && cell.size() == at + 4 && cell.front() != '0' &&
         cell.find_first_of("eE") == std::string_view::npos;
}

/// Such a cell belongs to the data, even in the first row, where other text would pass for a title.
bool marks_missing_number(std::string_view cell) {
  const std::string text = lower_case(cell);
  constexpr std::array markers{"", "-", "?", "na", "n/a", "#n/a", "null", "none"};
  return std::ranges::find(markers, text) != markers.end() ||
         (text.starts_with('#') && (text.ends_with('!') || text.ends_with('?')));
}

/// Reads cells as numbers, and refuses decimal marks that can be read in two ways.
class cell_parser {
 public:
  double parse(std::string_view cell, std::size_t column, const line_reader& lines) {
    const auto fault = [&](const auto&... parts) { return lines.fault("column ", column + 1, parts...); };
    if (cell.empty()) throw fault(" is empty");
    const auto value = parse_with_either_mark(cell);
    if (!value) throw fault(" is ", in_quotes(cell), ", which is not a number");

    const bool has_comma = cell.find(',') != std::string_view::npos;
    saw_comma_ |= has_comma;
    saw_point_ |= cell.find('.') != std::string_view::npos;
    if (saw_comma_ && saw_point_) {
      throw fault(" is ", in_quotes(cell), ", but an earlier number has the other decimal mark");
    }
    if (has_comma && !could_be_grouped(cell)) comma_is_decimal_ = true;
    if (has_comma && !comma_is_decimal_ && !doubt_) {
      doubt_ = fault(" is ", in_quotes(cell),
                     ", where the comma may mark decimals or thousands; write it with a point or without");
    }
    return *value;
  }

  /// Call after the last cell, which may be the one that settles a doubt.
  void finish() const {
    if (doubt_ && !comma_is_decimal_) throw file_error(*doubt_);
  }

 private:
  bool saw_comma_ = false;
  bool saw_point_ = false;
  bool comma_is_decimal_ = false;
  std::optional<file_error> doubt_;
};

class number_list {
 public:
  void add(std::string_view cell, double value) {
    reals_.push_back(value);
    if (const auto whole = integers_.size() + 1 == reals_.size() ? parse_number<std::int64_t>(cell) : std::nullopt) {
      integers_.push_back(*whole);
    }
  }

  std::size_t size() const { return reals_.size(); }

  array to_array(io::shape extents) const {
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
};

/// Pads a row to the table's width.
void fit(cells& row, std::size_t width, const line_reader& lines) {
  if (row.size() > width) throw lines.fault("it has ", row.size(), " cells, but the table has ", width, " columns");
  row.resize(width);
}

/// "Run 3" or "Report, 2024" is a title; a row of data has more numbers than other cells.
bool is_mostly_numbers(const cells& row) {
  return 2 * std::ranges::count_if(row, is_number) >
         std::ranges::count_if(row, [](auto cell) { return !cell.empty(); });
}

/// A row with a number in it that lines up with its neighbours may be damaged data, which must not pass for a title.
bool may_be_data(const cells& row, const cells& above, row_reader ahead) {
  if (std::ranges::none_of(row, is_number)) return std::ranges::all_of(row, marks_missing_number);
  if (is_mostly_numbers(row) || is_number(row.front()) || row.size() == above.size()) return true;
  cells below;
  return ahead.next(below) && below.size() == row.size() && is_mostly_numbers(below);
}

/// Moves to the first row of data. `header` gets the row before that, if there is one. Returns whether that is one cell
/// with no separator after it.
bool skip_to_numbers(const path& file, row_reader& rows, cells& row, cells& header) {
  for (bool is_lone_name = false; rows.next(row); is_lone_name = row.size() == 1 && !rows.is_padded) {
    if (may_be_data(row, header, rows)) return is_lone_name;
    header = row;
  }
  throw file_error(file, "it has no rows of numbers");
}

/// The cells that spell `name`, or else those that do in another letter case.
std::vector<std::size_t> places_of(std::string_view name, const cells& row) {
  std::vector<std::size_t> exact;
  std::vector<std::size_t> alike;
  name = trimmed(name);
  for (std::size_t place = 0; place < row.size(); ++place) {
    if (row[place] == name) exact.push_back(place);
    if (row[place].size() == name.size() && lower_case(row[place]) == lower_case(name)) alike.push_back(place);
  }
  return exact.empty() ? alike : exact;
}

/// Moves to the last row above the numbers that has all of `names`; an earlier one is a title.
void skip_to_header(const path& file, row_reader& rows, cells& header, const std::vector<std::string>& names) {
  const auto missing_from = [&](const cells& row) {
    return std::ranges::find_if(names, [&](const std::string& name) { return places_of(name, row).empty(); });
  };
  cells row;
  cells likeliest;  // for the message
  for (row_reader ahead = rows; ahead.next(row);) {
    const auto is_data = [&](const std::string& name) {
      const std::size_t place = places_of(name, header).front();
      return place < row.size() && is_number(row[place]);
    };
    if (missing_from(row) == names.end()) {
      header = row;
      rows = ahead;
    } else if (!header.empty() && std::ranges::any_of(names, is_data)) {
      return;
    } else if (row.size() >= likeliest.size() && std::ranges::none_of(row, is_number)) {
      likeliest = row;
    }
  }
  if (!header.empty()) return;
  if (likeliest.empty()) throw file_error(file, "it has no row of names; give the columns' numbers, from 1");
  std::string listed;
  for (const std::string_view cell :
       span<std::string_view>(likeliest).first(std::min<std::size_t>(likeliest.size(), 20))) {
    listed += (listed.empty() ? "" : ", ") + in_quotes(cell);
  }
  throw file_error(file, "it has no column called ", in_quotes(*missing_from(likeliest)), "; it has ", listed);
}

}  // namespace

array read_csv(const path& file) {
  const std::string text = read_text(file);
  row_reader rows(file, text);
  cells row;
  cells header;
  const bool is_under_one_name = skip_to_numbers(file, rows, row, header);

  // Empty columns on the left are a margin.
  const auto margin = static_cast<std::size_t>(std::ranges::find_if_not(row, &std::string_view::empty) - row.begin());
  const std::size_t first = margin < std::min(header.size(), row.size()) && header.front().empty() ? margin : 0;
  // Under a single name, two cells are more likely one number with a decimal comma, and are refused.
  const bool may_be_decimal =
      is_under_one_name && row.size() == 2 && rows.separator == ',' && std::ranges::all_of(row, is_whole);
  const std::size_t width = may_be_decimal ? 1 : std::max(row.size(), rows.is_padded ? header.size() : 0);
  cell_parser parser;
  number_list numbers;
  std::size_t count = 0;
  do {
    fit(row, width, rows.lines);
    for (std::size_t column = 0; column < width; ++column) {
      if (column >= first) {
        numbers.add(row[column], parser.parse(row[column], column, rows.lines));
      } else if (!row[column].empty()) {
        throw rows.lines.fault("column ", column + 1, " is empty in the rows above");
      }
    }
    ++count;
  } while (rows.next(row));
  parser.finish();
  return numbers.to_array({count, width - first});
}

bool csv_has_columns(const path& file, const std::vector<std::string>& names) {
  const std::string text = read_text(file);
  row_reader rows(file, text);
  for (cells row; rows.next(row);) {
    if (std::ranges::none_of(names, [&](const std::string& name) { return places_of(name, row).empty(); })) return true;
  }
  return false;
}

std::vector<array> read_csv_columns(const path& file, const std::vector<std::string>& names) {
  const std::string text = read_text(file);
  row_reader rows(file, text);
  cells row;
  skip_to_header(file, rows, row, names);
  const std::size_t width = row.size();
  std::vector<std::size_t> places;
  for (const std::string& name : names) {
    const auto found = places_of(name, row);
    if (found.size() > 1) throw rows.lines.fault("more than one column is called ", in_quotes(name));
    places.push_back(found.front());
  }

  cell_parser parser;
  std::vector<number_list> numbers(names.size());
  while (rows.next(row)) {
    fit(row, width, rows.lines);
    for (std::size_t i = 0; i < places.size(); ++i) {
      numbers[i].add(row[places[i]], parser.parse(row[places[i]], places[i], rows.lines));
    }
  }
  parser.finish();
  std::vector<array> columns;
  columns.reserve(numbers.size());
  for (const number_list& column : numbers) columns.push_back(column.to_array({column.size()}));
  return columns;
}

}  // namespace heddle::io
