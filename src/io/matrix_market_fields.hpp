// The lines of a Matrix Market file, as counts, indices and reals.
#pragma once

#include <algorithm>
#include <charconv>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <string>
#include <string_view>

#include "io/text.hpp"

namespace heddle::io {

/// Each `take_` removes a field from `line`. Errors name the line.
class field_reader {
 public:
  explicit field_reader(line_reader text) : lines(text) {}

  /// Moves to the next line that is neither blank nor a comment.
  bool next_content() {
    while (const auto next = lines.next()) {
      line = trimmed(*next);
      if (!line.empty() && line.front() != '%') return true;
    }
    return false;
  }

  std::size_t take_count(std::string_view what) {
    std::size_t count = 0;
    return take_plain(count) ? count : take_unusual_count(what);
  }

  /// From 0, where the file counts from 1.
  std::int32_t take_index(std::string_view side, std::size_t size) {
    const std::size_t index = take_count(side);
    if (index < 1 || index > size) throw lines.fault(side, " ", index, " is outside 1 to ", size);
    return static_cast<std::int32_t>(index - 1);
  }

  double take_real() {
    double value = 0;
    return take_plain(value) ? value : take_unusual_real();
  }

  void expect_end_of_line() {
    const std::string_view word = take_word(line);
    if (!word.empty() && word.front() != '%') {
      throw lines.fault(in_quotes(word), " is one field more than the banner calls for");
    }
  }

  line_reader lines;
  std::string_view line;

 private:
  /// These return the end of what they read, which is `first` if they cannot. Short counts need no check for overflow.
  static const char* scan(const char* first, const char* end, std::size_t& count) {
    end = first + std::min<std::ptrdiff_t>(end - first, std::numeric_limits<std::size_t>::digits10);
    std::size_t value = 0;
    for (; first != end && is_digit(*first); ++first) value = 10 * value + (*first - '0');
    count = value;
    return first;
  }

  static const char* scan(const char* first, const char* end, double& value) {
    const auto [last, failure] = std::from_chars(first, end, value);
    return failure == std::errc() ? last : first;
  }

  /// The common case, in one pass: a plain number, and then a blank or the end of the line.
  template <class T>
  bool take_plain(T& value) {
    const char* const end = line.data() + line.size();
    const char* first = line.data();
    while (first != end && is_blank(*first)) ++first;
    const char* const last = scan(first, end, value);
    if (last == first || (last != end && !is_blank(*last))) return false;
    line = {last, end};
    return true;
  }

  std::string_view take_field(std::string_view what) {
    const std::string_view word = take_word(line);
    if (word.empty()) throw lines.fault(what, " is missing");
    return word;
  }

  [[gnu::cold]] std::size_t take_unusual_count(std::string_view what) {
    const std::string_view word = take_field(what);
    const auto count = parse_number<std::size_t>(word);
    if (!count) throw lines.fault(what, " is ", in_quotes(word), ", not a whole number from 0 up");
    return *count;
  }

  [[gnu::cold]] double take_unusual_real() {
    const std::string_view word = take_field("a value");
    if (const auto value = parse_number<double>(word)) return *value;
    std::string fortran(word);  // which writes 1.5D+3
    std::ranges::replace_if(fortran, [](char c) { return c == 'D' || c == 'd'; }, 'e');
    if (const auto value = parse_number<double>(fortran)) return *value;
    throw lines.fault(in_quotes(word), " is not a number");
  }
};

}  // namespace heddle::io
