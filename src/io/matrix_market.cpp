#include "io/matrix_market.hpp"

#include <algorithm>
#include <array>
#include <complex>
#include <initializer_list>
#include <utility>
#include <vector>

#include <heddle/sparse.hpp>

#include "io/matrix_market_fields.hpp"
#include "io/pieces.hpp"

namespace heddle::io {
namespace {

enum class symmetry : std::uint8_t { general, symmetric, skew, hermitian };

/// The banner and the size line. The file is long enough for what they promise.
struct market_header {
  explicit market_header(field_reader& fields) {
    read_banner(fields);
    read_size(fields);
    check_promises(fields.lines);
  }

  bool is_array = false;
  int numbers_per_value = 1;
  symmetry mirror = symmetry::general;
  std::size_t rows = 0;
  std::size_t columns = 0;
  std::size_t entries = 0;  ///< As listed, without their mirror images.
  std::size_t size_line = 0;

 private:
  void read_banner(field_reader& fields) {
    line_reader& lines = fields.lines;
    std::string word;
    while (!word.starts_with("%%matrixmarket") && word != "%matrixmarket") {
      const auto line = lines.next();
      if (!line) throw file_error(lines.file(), "it is not a Matrix Market file: no line starts with %%MatrixMarket");
      fields.line = *line;
      word = lower_case(take_word(fields.line));
    }
    if (!word.ends_with("%matrixmarket")) throw lines.fault("no plain space follows %%MatrixMarket");

    const auto take_choice = [&](std::string_view what, std::initializer_list<std::string_view> choices) {
      word = lower_case(take_word(fields.line));
      const auto* found = std::ranges::find(choices, word);
      if (found == choices.end()) {
        throw lines.fault("the banner's ", what, " is ", in_quotes(word), ", which is not a known one");
      }
      return static_cast<std::size_t>(found - choices.begin());
    };
    take_choice("object", {"matrix"});
    is_array = take_choice("format", {"coordinate", "array"}) == 1;
    numbers_per_value =
        std::array{0, 1, 1, 1, 2}[take_choice("field", {"pattern", "real", "double", "integer", "complex"})];
    mirror = static_cast<symmetry>(take_choice("symmetry", {"general", "symmetric", "skew-symmetric", "hermitian"}));
    if (is_array && numbers_per_value == 0) throw lines.fault("an array cannot be a pattern");
  }

  void read_size(field_reader& fields) {
    const line_reader& lines = fields.lines;
    if (!fields.next_content()) throw lines.fault("the file ends before its size line");
    size_line = lines.number();
    rows = fields.take_count("the number of rows");
    columns = fields.take_count("the number of columns");
    if (std::max(rows, columns) > max_sparse_side) {
      throw lines.fault("the matrix is ", rows, " x ", columns, "; the limit on each side is ", max_sparse_side);
    }
    if (mirror != symmetry::general && rows != columns) {
      throw lines.fault("a ", rows, " x ", columns, " matrix is not square, so it cannot have the banner's symmetry");
    }
    entries = !is_array                     ? fields.take_count("the number of entries")
              : mirror == symmetry::general ? rows * columns
              : mirror == symmetry::skew    ? rows * (rows - 1) / 2
                                            : rows * (rows + 1) / 2;
    fields.expect_end_of_line();
  }

  void check_promises(const line_reader& lines) const {
    const std::size_t least_line_bytes = 2 * static_cast<std::size_t>(numbers_per_value + (is_array ? 0 : 2));
    if (entries > (lines.unread().size() + 1) / least_line_bytes) {
      throw lines.fault("it promises ", entries, " entries, but only ", lines.unread().size(), " bytes follow");
    }
    if (const std::size_t limit = std::max(free_side, 64 * entries); std::max(rows, columns) > limit) {
      throw lines.fault("the matrix is ", rows, " x ", columns, "; with ", entries,
                        " entries the limit on each side is ", limit);
    }
  }
};

struct entry_piece {
  line_reader lines;
  std::size_t first_entry = 0;
};

/// Pieces of the rest of the file, each of which knows its first line and its first entry; and an empty one at the end.
std::vector<entry_piece> cut_into_pieces(line_reader rest) {
  constexpr std::size_t piece_bytes = std::size_t{256} << 10;
  std::vector<entry_piece> pieces;
  while (!rest.unread().empty()) pieces.push_back({rest.take_lines(piece_bytes)});
  std::vector<std::pair<std::size_t, std::size_t>> lines_and_entries(pieces.size());
  for_each_piece(pieces.size(), [&](std::size_t i) {
    field_reader fields(pieces[i].lines);
    std::size_t entries = 0;
    while (fields.next_content()) ++entries;
    lines_and_entries[i] = {fields.lines.number() - rest.number(), entries};
  });
  pieces.push_back({rest});
  for (std::size_t i = 0; const auto& [lines, entries] : lines_and_entries) {
    pieces[i + 1].lines.set_number(pieces[i].lines.number() + lines);
    pieces[i + 1].first_entry = pieces[i].first_entry + entries;
    ++i;
  }
  return pieces;
}

void resize(coordinate_matrix& matrix, std::size_t entries) {
  matrix.row_indices.resize(entries);
  matrix.column_indices.resize(entries);
  matrix.values.shape = {entries};
  matrix.values.bytes.resize(entries * matrix.values.type.bytes);
}

template <class Value>
void read_piece(const market_header& header, const entry_piece& piece, coordinate_matrix& matrix) {
  const span<Value> values = matrix.values.as<Value>();
  field_reader fields(piece.lines);
  for (std::size_t i = piece.first_entry; fields.next_content(); ++i) {
    if (i >= header.entries) {
      throw fields.lines.fault("there are more than the ", header.entries, " entries that line ", header.size_line,
                               " promises");
    }
    if (!header.is_array) {
      matrix.row_indices[i] = fields.take_index("row", header.rows);
      matrix.column_indices[i] = fields.take_index("column", header.columns);
    }
    values[i] = header.numbers_per_value == 0 ? 1 : fields.take_real();
    if constexpr (!real<Value>) values[i].imag(fields.take_real());
    fields.expect_end_of_line();
    if (header.mirror == symmetry::skew && matrix.row_indices[i] == matrix.column_indices[i] && values[i] != 0.0) {
      throw fields.lines.fault("a skew-symmetric matrix has only zeros on its diagonal");
    }
  }
}

/// An array file goes column by column, and lists only the lower triangle of a matrix with a symmetry.
void list_array_positions(const market_header& header, coordinate_matrix& matrix) {
  for (std::size_t column = 0, i = 0; i < header.entries; ++column) {
    const std::size_t first =
        header.mirror == symmetry::general ? 0 : column + (header.mirror == symmetry::skew ? 1 : 0);
    for (std::size_t row = first; row < header.rows; ++row, ++i) {
      matrix.row_indices[i] = static_cast<std::int32_t>(row);
      matrix.column_indices[i] = static_cast<std::int32_t>(column);
    }
  }
}

/// Most files are sorted, by row or by column, and then an entry can only repeat the one before it.
std::optional<std::size_t> count_repeats(const market_header& header, const bulk_array<std::int32_t>& major,
                                         const bulk_array<std::int32_t>& minor) {
  const auto key = [&](std::size_t i) { return std::int64_t{major[i]} << 31 | minor[i]; };
  std::size_t repeats = 0;
  for (std::size_t i = 1; i < header.entries; ++i) {
    if (key(i) < key(i - 1)) return {};
    if (key(i) == key(i - 1)) repeats += header.mirror == symmetry::general || major[i] == minor[i] ? 1 : 2;
  }
  return repeats;
}

/// A file that lists an entry and its mirror image may mean either their sum or one of them.
void refuse_both_triangles(const path& file, std::size_t entries, const coordinate_matrix& matrix) {
  std::size_t upper = 0;
  std::size_t lower = 0;
  for (std::size_t i = 0; i < entries; ++i) {
    upper += matrix.row_indices[i] < matrix.column_indices[i] ? 1 : 0;
    lower += matrix.row_indices[i] > matrix.column_indices[i] ? 1 : 0;
  }
  if (upper == 0 || lower == 0) return;

  std::vector<std::pair<std::int32_t, std::int32_t>> listed(entries);
  for (std::size_t i = 0; i < entries; ++i) listed[i] = {matrix.row_indices[i], matrix.column_indices[i]};
  std::ranges::sort(listed);
  for (const auto& [row, column] : listed) {
    if (row == column || !std::ranges::binary_search(listed, std::pair(column, row))) continue;
    throw file_error(file, "it lists both (", row + 1, ", ", column + 1, ") and (", column + 1, ", ", row + 1,
                     "), but its banner says that one stands for the other; make the banner's last word general");
  }
}

template <class Value>
void append_mirror_images(const market_header& header, coordinate_matrix& matrix) {
  const span<Value> values = matrix.values.as<Value>();
  std::size_t next = header.entries;
  for (std::size_t i = 0; i < header.entries; ++i) {
    if (matrix.row_indices[i] == matrix.column_indices[i]) continue;
    matrix.row_indices[next] = matrix.column_indices[i];
    matrix.column_indices[next] = matrix.row_indices[i];
    values[next] = header.mirror == symmetry::skew ? -values[i] : values[i];
    if constexpr (!real<Value>) {
      if (header.mirror == symmetry::hermitian) values[next] = std::conj(values[i]);
    }
    ++next;
  }
  resize(matrix, next);
}

template <class Value>
coordinate_matrix read_entries(const market_header& header, const line_reader& rest) {
  coordinate_matrix matrix;
  matrix.rows = header.rows;
  matrix.columns = header.columns;
  if constexpr (!real<Value>) matrix.values.type = complex_doubles;
  resize(matrix, header.mirror == symmetry::general ? header.entries : 2 * header.entries);
  if (header.is_array) list_array_positions(header, matrix);

  const std::vector<entry_piece> pieces = cut_into_pieces(rest);
  for_each_piece(pieces.size() - 1, [&](std::size_t i) { read_piece<Value>(header, pieces[i], matrix); });
  if (const entry_piece& end = pieces.back(); end.first_entry < header.entries) {
    throw end.lines.fault("the file ends after ", end.first_entry, " of the ", header.entries, " entries that line ",
                          header.size_line, " promises");
  }

  matrix.repeats = count_repeats(header, matrix.row_indices, matrix.column_indices);
  if (!matrix.repeats) matrix.repeats = count_repeats(header, matrix.column_indices, matrix.row_indices);
  if (header.mirror != symmetry::general) {
    refuse_both_triangles(rest.file(), header.entries, matrix);
    append_mirror_images<Value>(header, matrix);
  }
  return matrix;
}

}  // namespace

coordinate_matrix read_matrix_market(const path& file) {
  const text_file text(file);
  field_reader fields(text.lines());
  const market_header header(fields);
  return header.numbers_per_value == 2 ? read_entries<std::complex<double>>(header, fields.lines)
                                       : read_entries<double>(header, fields.lines);
}

}  // namespace heddle::io
