#include "io/matrix_market.hpp"

#include <algorithm>
#include <array>
#include <complex>
#include <initializer_list>
#include <limits>
#include <utility>
#include <vector>

#include <heddle/sparse.hpp>

#include "io/text.hpp"

namespace heddle::io {
namespace {

enum class symmetry : std::uint8_t { general, symmetric, skew, hermitian };

/// These return the end of what they read, which is `first` if they cannot. Short counts need no check for overflow.
const char* scan_number(const char* first, const char* end, std::size_t& count) {
  end = first + std::min<std::ptrdiff_t>(end - first, std::numeric_limits<std::size_t>::digits10);
  std::size_t value = 0;
  for (; first != end && is_digit(*first); ++first) value = 10 * value + (*first - '0');
  count = value;
  return first;
}

const char* scan_number(const char* first, const char* end, double& value) {
  const auto [last, failure] = std::from_chars(first, end, value);
  return failure == std::errc() ? last : first;
}

class matrix_market_parser {
 public:
  explicit matrix_market_parser(line_reader lines) : lines_(lines) {}

  coordinate_matrix read() {
    read_banner();
    const std::size_t entries = read_size();
    const std::size_t size_line = lines_.number();
    resize(symmetry_ == symmetry::general ? entries : 2 * entries);

    std::int32_t row = first_stored_row(0);
    std::int32_t column = 0;
    for (std::size_t entry = 0; entry < entries; ++entry) {
      if (!next_content()) {
        throw lines_.fault("the file ends after ", entry, " of the ", entries, " entries that line ", size_line,
                           " promises");
      }
      if (!is_array_) {
        row = take_index("row", matrix_.rows);
        column = take_index("column", matrix_.columns);
      }
      note_order(row, column);
      add_with_mirror(row, column, take_value());
      if (is_array_ && std::cmp_equal(++row, matrix_.rows)) row = first_stored_row(++column);
    }
    if (next_content()) {
      throw lines_.fault("there are more than the ", entries, " entries that line ", size_line, " promises");
    }
    resize(stored_);
    if (rises_by_row_ || rises_by_column_) matrix_.repeats = adjacent_repeats_;
    if (has_upper_ && has_lower_) refuse_both_triangles();
    return std::move(matrix_);
  }

 private:
  /// Moves to the next line that is neither blank nor a comment.
  bool next_content() {
    while (const auto line = lines_.next()) {
      line_ = trimmed(*line);
      if (!line_.empty() && line_.front() != '%') return true;
    }
    return false;
  }

  std::size_t take_choice(std::string_view what, std::initializer_list<std::string_view> choices) {
    const std::string word = lower_case(take_word(line_));
    const auto* found = std::ranges::find(choices, word);
    if (found == choices.end()) {
      throw lines_.fault("the banner's ", what, " is ", in_quotes(word), ", which is not a known one");
    }
    return found - choices.begin();
  }

  void read_banner() {
    std::string word;
    while (!word.starts_with("%%matrixmarket") && word != "%matrixmarket") {
      const auto line = lines_.next();
      if (!line) throw file_error(lines_.file(), "it is not a Matrix Market file: no line starts with %%MatrixMarket");
      line_ = *line;
      word = lower_case(take_word(line_));
    }
    if (!word.ends_with("%matrixmarket")) throw lines_.fault("no plain space follows %%MatrixMarket");
    take_choice("object", {"matrix"});
    is_array_ = take_choice("format", {"coordinate", "array"}) == 1;
    numbers_per_value_ =
        std::array{0, 1, 1, 1, 2}[take_choice("field", {"pattern", "real", "double", "integer", "complex"})];
    symmetry_ = static_cast<symmetry>(take_choice("symmetry", {"general", "symmetric", "skew-symmetric", "hermitian"}));
    if (numbers_per_value_ == 2) matrix_.values.type = complex_doubles;
    if (is_array_ && numbers_per_value_ == 0) throw lines_.fault("an array cannot be a pattern");
  }

  /// Returns how many entries the file lists, having checked that it is long enough for them.
  std::size_t read_size() {
    if (!next_content()) throw lines_.fault("the file ends before its size line");
    const std::size_t rows = matrix_.rows = take_count("the number of rows");
    const std::size_t columns = matrix_.columns = take_count("the number of columns");
    if (std::max(rows, columns) > max_sparse_side) {
      throw lines_.fault("the matrix is ", rows, " x ", columns, "; the limit on each side is ", max_sparse_side);
    }
    if (symmetry_ != symmetry::general && rows != columns) {
      throw lines_.fault("a ", rows, " x ", columns, " matrix is not square, so it cannot have the banner's symmetry");
    }
    const std::size_t entries = !is_array_                       ? take_count("the number of entries")
                                : symmetry_ == symmetry::general ? rows * columns
                                : symmetry_ == symmetry::skew    ? rows * (rows - 1) / 2
                                                                 : rows * (rows + 1) / 2;
    expect_end_of_line();

    const std::size_t least_line_bytes = 2 * static_cast<std::size_t>(numbers_per_value_ + (is_array_ ? 0 : 2));
    if (entries > (lines_.unread().size() + 1) / least_line_bytes) {
      throw lines_.fault("it promises ", entries, " entries, but only ", lines_.unread().size(), " bytes follow");
    }
    if (const std::size_t limit = std::max(free_side, 64 * entries); std::max(rows, columns) > limit) {
      throw lines_.fault("the matrix is ", rows, " x ", columns, "; with ", entries,
                         " entries the limit on each side is ", limit);
    }
    return entries;
  }

  std::string_view take_field(std::string_view what) {
    const std::string_view word = take_word(line_);
    if (word.empty()) throw lines_.fault(what, " is missing");
    return word;
  }

  /// The common case, in one pass: a plain number, and then a blank or the end of the line.
  template <class T>
  bool take_plain(T& value) {
    const char* const end = line_.data() + line_.size();
    const char* first = line_.data();
    while (first != end && is_blank(*first)) ++first;
    const char* const last = scan_number(first, end, value);
    if (last == first || (last != end && !is_blank(*last))) return false;
    line_ = {last, end};
    return true;
  }

  std::size_t take_count(std::string_view what) {
    std::size_t count = 0;
    return take_plain(count) ? count : take_unusual_count(what);
  }

  [[gnu::cold]] std::size_t take_unusual_count(std::string_view what) {
    const std::string_view word = take_field(what);
    const auto count = parse_number<std::size_t>(word);
    if (!count) throw lines_.fault(what, " is ", in_quotes(word), ", not a whole number from 0 up");
    return *count;
  }

  std::int32_t take_index(std::string_view side, std::size_t size) {
    const std::size_t index = take_count(side);
    if (index < 1 || index > size) throw lines_.fault(side, " ", index, " is outside 1 to ", size);
    return static_cast<std::int32_t>(index - 1);
  }

  double take_real() {
    double value = 0;
    return take_plain(value) ? value : take_unusual_real();
  }

  [[gnu::cold]] double take_unusual_real() {
    const std::string_view word = take_field("a value");
    if (const auto value = parse_number<double>(word)) return *value;
    std::string fortran(word);  // which writes 1.5D+3
    std::ranges::replace_if(fortran, [](char c) { return c == 'D' || c == 'd'; }, 'e');
    if (const auto value = parse_number<double>(fortran)) return *value;
    throw lines_.fault(in_quotes(word), " is not a number");
  }

  std::complex<double> take_value() {
    const double real_part = numbers_per_value_ >= 1 ? take_real() : 1;
    const double imaginary_part = numbers_per_value_ == 2 ? take_real() : 0;
    expect_end_of_line();
    return {real_part, imaginary_part};
  }

  void expect_end_of_line() {
    const std::string_view word = take_word(line_);
    if (!word.empty() && word.front() != '%') {
      throw lines_.fault(in_quotes(word), " is one field more than the banner calls for");
    }
  }

  /// An array file lists a triangle of a symmetric matrix, column by column.
  std::int32_t first_stored_row(std::int32_t column) const {
    return symmetry_ == symmetry::general ? 0 : column + (symmetry_ == symmetry::skew ? 1 : 0);
  }

  void resize(std::size_t entries) {
    matrix_.row_indices.resize(entries);
    matrix_.column_indices.resize(entries);
    matrix_.values.shape = {entries};
    matrix_.values.bytes.resize(entries * matrix_.values.type.bytes);
  }

  /// Most files are sorted, and then an entry can only repeat the one before it.
  void note_order(std::int64_t row, std::int64_t column) {
    const std::int64_t by_row = row << 31 | column;
    const std::int64_t by_column = column << 31 | row;
    if (by_row == last_by_row_) adjacent_repeats_ += symmetry_ == symmetry::general || row == column ? 1 : 2;
    rises_by_row_ &= std::exchange(last_by_row_, by_row) <= by_row;
    rises_by_column_ &= std::exchange(last_by_column_, by_column) <= by_column;
  }

  void add(std::int32_t row, std::int32_t column, std::complex<double> value) {
    matrix_.row_indices[stored_] = row;
    matrix_.column_indices[stored_] = column;
    if (numbers_per_value_ == 2) {
      matrix_.values.as<std::complex<double>>()[stored_] = value;
    } else {
      matrix_.values.as<double>()[stored_] = value.real();
    }
    ++stored_;
  }

  void add_with_mirror(std::int32_t row, std::int32_t column, std::complex<double> value) {
    add(row, column, value);
    if (symmetry_ == symmetry::general) return;
    if (row == column) {
      if (symmetry_ == symmetry::skew && value != 0.0) {
        throw lines_.fault("a skew-symmetric matrix has only zeros on its diagonal");
      }
      return;
    }
    (row < column ? has_upper_ : has_lower_) = true;
    add(column, row,
        symmetry_ == symmetry::skew        ? -value
        : symmetry_ == symmetry::hermitian ? std::conj(value)
                                           : value);
  }

  /// A file that lists an entry and its mirror image may mean either their sum or one of them.
  void refuse_both_triangles() const {
    std::vector<std::pair<std::int32_t, std::int32_t>> listed;
    for (std::size_t i = 0; i < matrix_.row_indices.size(); ++i) {
      if (matrix_.row_indices[i] == matrix_.column_indices[i]) continue;
      listed.emplace_back(matrix_.row_indices[i], matrix_.column_indices[i]);
      ++i;  // past the image that was added
    }
    std::ranges::sort(listed);
    for (const auto& [row, column] : listed) {
      if (!std::ranges::binary_search(listed, std::pair(column, row))) continue;
      throw file_error(lines_.file(), "it lists both (", row + 1, ", ", column + 1, ") and (", column + 1, ", ",
                       row + 1,
                       "), but its banner says that one stands for the other; make the banner's last word general");
    }
  }

  line_reader lines_;
  std::string_view line_;
  bool is_array_ = false;
  int numbers_per_value_ = 1;
  symmetry symmetry_ = symmetry::general;
  bool has_upper_ = false;
  bool has_lower_ = false;
  bool rises_by_row_ = true;
  bool rises_by_column_ = true;
  std::int64_t last_by_row_ = -1;
  std::int64_t last_by_column_ = -1;
  std::size_t adjacent_repeats_ = 0;
  std::size_t stored_ = 0;
  coordinate_matrix matrix_;
};

}  // namespace

coordinate_matrix read_matrix_market(const path& file) {
  return matrix_market_parser(text_file(file).lines()).read();
}

}  // namespace heddle::io
