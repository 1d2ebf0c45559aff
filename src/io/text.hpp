// Lines and numbers of a text file.
#pragma once

#include <algorithm>
#include <charconv>
#include <cstddef>
#include <cstdlib>
#include <optional>
#include <string>
#include <string_view>

#include "io/file.hpp"

namespace heddle::io {

constexpr bool is_blank(char c) {
  return c == ' ' || c == '\t';
}

constexpr std::string_view trimmed(std::string_view text) {
  while (!text.empty() && is_blank(text.front())) text.remove_prefix(1);
  while (!text.empty() && is_blank(text.back())) text.remove_suffix(1);
  return text;
}

/// Short enough to show in a message.
inline std::string in_quotes(std::string_view text) {
  constexpr std::size_t most = 40;
  return '"' + std::string(text.substr(0, most)) + (text.size() > most ? "...\"" : "\"");
}

/// Steps through lines that end in LF, CRLF or CR.
class line_reader {
 public:
  line_reader(path file, std::string_view text)
      : file_(std::move(file)), rest_(text), newline_(text.find('\n') == std::string_view::npos ? '\r' : '\n') {}

  std::optional<std::string_view> next() {
    if (rest_.empty()) return {};
    ++number_;
    std::string_view line = rest_.substr(0, rest_.find(newline_));
    rest_.remove_prefix(std::min(line.size() + 1, rest_.size()));
    while (line.ends_with('\r')) line.remove_suffix(1);
    return line;
  }

  std::size_t number() const { return number_; }
  std::size_t bytes_left() const { return rest_.size(); }

  /// An error that names the last line read.
  template <class... Parts>
  [[gnu::cold, gnu::noinline]] file_error fault(const Parts&... parts) const {
    return file_error(file_, "line ", number_, ": ", parts...);
  }

 private:
  path file_;
  std::string_view rest_;
  char newline_;
  std::size_t number_ = 0;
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
