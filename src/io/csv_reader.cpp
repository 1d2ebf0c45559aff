#include "io/csv_reader.hpp"

#include <algorithm>
#include <cstring>

#include "io/csv_cells.hpp"
#include "io/csv_header.hpp"

namespace heddle::io {
namespace {

/// Integers as long as every cell has been one, and from then on doubles.
class number_list {
 public:
  explicit number_list(std::size_t expected) : bytes_(expected * word_bytes) {}

  void add(std::string_view cell, std::size_t column, cell_parser& parser) {
    if (size_ * word_bytes == bytes_.size()) bytes_.resize((2 * size_ + 1) * word_bytes);
    if (is_whole_) {
      if (const auto whole = parser.parse_whole(cell, column)) return store(size_++, *whole);
      turn_into_doubles();
    }
    store(size_++, parser.parse(cell, column));
  }

  array to_array(io::shape extents) && {
    bytes_.resize(size_ * word_bytes);
    return {is_whole_ && size_ > 0 ? element_type_of<std::int64_t> : element_type_of<double>, std::move(extents),
            std::move(bytes_)};
  }

 private:
  static constexpr std::size_t word_bytes = 8;

  template <class T>
  void store(std::size_t index, T value) {
    std::memcpy(&bytes_[index * word_bytes], &value, word_bytes);
  }

  void turn_into_doubles() {
    is_whole_ = false;
    for (std::size_t i = 0; i < size_; ++i) {
      std::int64_t whole = 0;
      std::memcpy(&whole, &bytes_[i * word_bytes], word_bytes);
      store(i, static_cast<double>(whole));
    }
  }

  bulk_array<std::byte> bytes_;
  std::size_t size_ = 0;
  bool is_whole_ = true;
};

/// A little more than the middle of the text suggests, so that a list seldom has to move.
std::size_t expected_rows(std::string_view text, std::size_t cells_per_row) {
  const std::string_view sample = text.substr(text.size() / 2, 1 << 16);
  const std::size_t lines = std::ranges::count(sample, '\n') * text.size() / (sample.size() + 1);
  return std::min(lines + lines / 8, text.size() / (2 * cells_per_row));
}

/// Reads the rest of the rows into a list for each place of the layout, or into one for all. Returns their number.
std::size_t read_rows(row_reader& rows, const table_layout& layout, std::vector<number_list>& lists) {
  std::vector<bool> is_read(layout.width);
  for (const std::size_t place : layout.places) is_read[place] = true;
  std::vector<std::size_t> labels;
  for (std::size_t place = layout.margin; place < layout.width; ++place) {
    if (!is_read[place]) labels.push_back(place);
  }

  cell_parser parser(rows.lines, rows.separator, layout.width);
  totals_guard totals(rows.lines);
  const std::size_t list_step = lists.size() > 1 ? 1 : 0;
  std::size_t count = 0;
  std::size_t last_line = 0;
  for (cells row; rows.next(row); ++count) {
    if (row.size() > layout.width) {
      throw rows.lines.fault("it has ", row.size(), " cells, but the table has ", layout.width, " columns");
    }
    for (std::size_t place = 0; place < std::min(layout.margin, row.size()); ++place) {
      if (!row[place].empty()) throw rows.lines.fault("column ", place + 1, " is empty in the rows above");
    }
    number_list* list = lists.data();
    for (const std::size_t place : layout.places) {
      list->add(place < row.size() ? row[place] : "", place, parser);
      list += list_step;
    }
    for (const std::size_t place : labels) {
      if (place >= row.size()) break;
      totals.look_at(row[place], place);
    }
    last_line = rows.lines.number();
  }
  parser.finish();
  totals.finish(last_line);
  return count;
}

}  // namespace

array csv_file::table() const {
  row_reader rows(text_.lines());
  const table_layout layout = find_numbered_columns(rows, {});
  const std::size_t width = layout.places.size();
  std::vector<number_list> all;
  all.emplace_back(expected_rows(rows.lines.unread(), width) * width);
  const std::size_t count = read_rows(rows, layout, all);
  return std::move(all.front()).to_array({count, width});
}

std::vector<array> csv_file::columns(const std::vector<std::string>& names) const {
  row_reader rows(text_.lines());
  const std::vector<std::size_t> numbers = as_column_numbers(names);
  const table_layout layout = numbers.empty() ? find_named_columns(rows, names) : find_numbered_columns(rows, numbers);
  std::vector<number_list> lists;
  while (lists.size() < names.size()) lists.emplace_back(expected_rows(rows.lines.unread(), 1));
  const std::size_t count = read_rows(rows, layout, lists);
  std::vector<array> result;
  result.reserve(lists.size());
  for (number_list& list : lists) result.push_back(std::move(list).to_array({count}));
  return result;
}

std::vector<std::string> csv_file::find_names(std::vector<std::string> names,
                                              const std::vector<std::string>& optional) const {
  row_reader rows(text_.lines());
  constexpr std::size_t last_line = 1000;  // so that a table without these names is not parsed twice
  const cells header = skip_to_header(rows, names, last_line);
  if (header.empty()) return {};
  for (const std::string& name : optional) {
    if (!places_of(name, header).empty()) names.push_back(name);
  }
  return names;
}

std::vector<std::size_t> as_column_numbers(const std::vector<std::string>& names) {
  std::vector<std::size_t> numbers;
  for (const std::string& name : names) {
    const auto number = parse_number<std::size_t>(trimmed(name));
    if (!number) return {};
    numbers.push_back(*number);
  }
  return numbers;
}

}  // namespace heddle::io
