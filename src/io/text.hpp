// Lines and numbers of a text file.
#pragma once

#include <algorithm>
#include <bit>
#include <charconv>
#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <cstring>
#include <optional>
#include <string>
#include <string_view>

#include "io/file.hpp"

namespace heddle::io {

constexpr bool is_blank(char c) {
  return c == ' ' || c == '\t';
}

constexpr bool is_digit(char c) {
  return c >= '0' && c <= '9';
}

/// Of ASCII letters.
constexpr bool equal_in_any_case(std::string_view a, std::string_view b) {
  const auto lower = [](char c) { return c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c; };
  return std::ranges::equal(a, b, {}, lower, lower);
}

/// Where `c` first is, or the end. Most cells, and many lines, are shorter than a call of memchr is worth.
inline std::size_t find_nearby(std::string_view text, char c) {
  constexpr std::uint64_t ones = 0x0101010101010101;
  if (text.size() < sizeof(ones)) return std::ranges::find(text, c) - text.begin();
  std::uint64_t word = 0;
  std::memcpy(&word, text.data(), sizeof(word));
  word ^= ones * static_cast<unsigned char>(c);
  const std::uint64_t zero_bytes = (word - ones) & ~word & (ones << 7);
  return zero_bytes != 0 ? std::countr_zero(zero_bytes) / 8 : std::min(text.find(c, sizeof(word)), text.size());
}

constexpr std::string_view trimmed(std::string_view text) {
  while (!text.empty() && is_blank(text.front())) text.remove_prefix(1);
  while (!text.empty() && is_blank(text.back())) text.remove_suffix(1);
  return text;
}

/// Removes and returns the first word.
constexpr std::string_view take_word(std::string_view& line) {
  const char* const end = line.data() + line.size();
  const char* first = line.data();
  while (first != end && is_blank(*first)) ++first;
  const char* last = first;
  while (last != end && !is_blank(*last)) ++last;
  line = {last, end};
  return {first, last};
}

/// Short enough to show in a message.
std::string in_quotes(std::string_view text);

/// Steps through lines that end in LF, CRLF or CR. It refers to its arguments.
class line_reader {
 public:
  line_reader(const path& file, std::string_view text)
      : file_(&file), rest_(text), newline_(text.find('\n') == std::string_view::npos ? '\r' : '\n') {}

  std::optional<std::string_view> next() {
    if (rest_.empty()) return {};
    ++number_;
    std::string_view line = rest_.substr(0, find_nearby(rest_, newline_));
    rest_.remove_prefix(std::min(line.size() + 1, rest_.size()));
    while (line.ends_with('\r')) line.remove_suffix(1);
    return line;
  }

  /// Removes whole lines, of at least `bytes` if there are that many, without counting them.
  line_reader take_lines(std::size_t bytes) {
    line_reader taken = *this;
    taken.rest_ = rest_.substr(0, std::min(rest_.find(newline_, bytes), rest_.size()) + 1);
    rest_.remove_prefix(taken.rest_.size());
    return taken;
  }

  /// Of the last line read.
  std::size_t number() const { return number_; }
  void set_number(std::size_t number) { number_ = number; }

  const path& file() const { return *file_; }
  std::string_view unread() const { return rest_; }

  /// An error that names the last line read.
  template <class... Parts>
  [[gnu::cold, gnu::noinline]] file_error fault(const Parts&... parts) const {
    return file_error(*file_, "line ", number_, ": ", parts...);
  }

 private:
  const path* file_;
  std::string_view rest_;
  char newline_;
  std::size_t number_ = 0;
};

/// The whole of a UTF-8 file, without any byte-order mark.
class text_file {
 public:
  explicit text_file(path file);

  line_reader lines() const { return {name_, text_}; }

 private:
  path name_;
  bulk_array<char> bytes_;
  std::string_view text_;
};

/// The whole of `text` as a number. It may start with a plus sign.
template <class T>
std::optional<T> parse_number(std::string_view text) {
  if (text.starts_with('+') && !text.starts_with("+-")) text.remove_prefix(1);
  T value{};
  const auto [end, failure] = std::from_chars(text.data(), text.data() + text.size(), value);
  if (end != text.data() + text.size() || text.empty()) return {};
  if constexpr (std::is_floating_point_v<T>) {
    // Too small or too large: round to zero or to infinity, as every other reader does.
    if (failure == std::errc::result_out_of_range) return std::strtod(std::string(text).c_str(), nullptr);
  }
  return failure == std::errc() ? std::optional(value) : std::nullopt;
}

}  // namespace heddle::io
