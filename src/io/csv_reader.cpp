#include "io/csv_reader.hpp"

#include <algorithm>
#include <cstring>

#include "io/csv_cells.hpp"
#include "io/csv_header.hpp"
#include "io/pieces.hpp"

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

  /// One after another. It takes their memory.
  static number_list join(const std::vector<number_list*>& parts) {
    std::vector<std::size_t> starts{0};
    for (const number_list* part : parts) starts.push_back(starts.back() + part->size_);
    number_list all(starts.back());
    all.size_ = starts.back();
    all.is_whole_ = std::ranges::all_of(parts, &number_list::is_whole_);
    for_each_piece(parts.size(), [&](std::size_t i) {
      number_list part = std::move(*parts[i]);
      if (part.is_whole_ && !all.is_whole_) part.turn_into_doubles();
      std::copy_n(part.bytes_.data(), part.size_ * word_bytes, all.bytes_.data() + starts[i] * word_bytes);
    });
    return all;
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

struct parsed_rows {
  std::vector<number_list> lists;
  std::size_t count = 0;
  bool saw_comma = false;
  bool saw_point = false;
  bool has_doubt = false;  ///< Other rows could make these a fault.
};

/// Reads the rest of the rows into a list for each place of the layout, or into one for all.
parsed_rows read_rows(row_reader rows, const table_layout& layout, std::size_t list_count) {
  const std::size_t cells_each = list_count == 1 ? layout.places.size() : 1;
  const std::size_t expected = expected_rows(rows.lines.unread(), cells_each) * cells_each;
  std::vector<number_list> lists;
  while (lists.size() < list_count) lists.emplace_back(expected);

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
  return {std::move(lists), count, parser.saw_comma(), parser.saw_point(), parser.has_doubt() || totals.has_doubt()};
}

/// The same on all cores. It gives nothing unless each piece is sound on its own: a cut may fall within quotes, and
/// only the whole table can settle a doubt or number a fault's line.
std::optional<parsed_rows> read_in_pieces(const row_reader& rows, const table_layout& layout, std::size_t list_count) {
  constexpr std::size_t least_piece_bytes = std::size_t{1} << 20;
  const std::size_t piece_bytes = std::max(least_piece_bytes, 1024 * layout.width);
  std::vector<row_reader> texts;
  for (line_reader rest = rows.lines; !rest.unread().empty();)
    texts.emplace_back(rows).lines = rest.take_lines(piece_bytes);
  if (texts.size() < 2) return {};

  std::vector<parsed_rows> pieces(texts.size());
  try {
    for_each_piece(pieces.size(), [&](std::size_t i) { pieces[i] = read_rows(texts[i], layout, list_count); });
  } catch (const file_error&) {
    return {};
  }
  const auto any = [&](bool parsed_rows::* flag) { return std::ranges::any_of(pieces, flag); };
  if (any(&parsed_rows::has_doubt) || (any(&parsed_rows::saw_comma) && any(&parsed_rows::saw_point))) return {};

  parsed_rows all;
  for (const parsed_rows& piece : pieces) all.count += piece.count;
  std::vector<number_list*> parts(pieces.size());
  for (std::size_t list = 0; list < list_count; ++list) {
    std::ranges::transform(pieces, parts.begin(), [&](parsed_rows& piece) { return &piece.lists[list]; });
    all.lists.push_back(number_list::join(parts));
  }
  return all;
}

parsed_rows read_body(const row_reader& rows, const table_layout& layout, std::size_t list_count) {
  auto body = read_in_pieces(rows, layout, list_count);
  return body ? std::move(*body) : read_rows(rows, layout, list_count);
}

}  // namespace

array csv_file::table() const {
  row_reader rows(text_.lines());
  const table_layout layout = find_numbered_columns(rows, {});
  parsed_rows body = read_body(rows, layout, 1);
  return std::move(body.lists.front()).to_array({body.count, layout.places.size()});
}

std::vector<array> csv_file::columns(const std::vector<std::string>& names) const {
  row_reader rows(text_.lines());
  const std::vector<std::size_t> numbers = as_column_numbers(names);
  const table_layout layout = numbers.empty() ? find_named_columns(rows, names) : find_numbered_columns(rows, numbers);
  parsed_rows body = read_body(rows, layout, names.size());
  std::vector<array> result;
  result.reserve(names.size());
  for (number_list& list : body.lists) result.push_back(std::move(list).to_array({body.count}));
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
