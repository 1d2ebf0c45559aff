#include "io/text.hpp"

namespace heddle::io {

std::string in_quotes(std::string_view text) {
  std::size_t shown = std::min<std::size_t>(text.size(), 40);
  while (shown > 0 && shown < text.size() && (text[shown] & 0xc0) == 0x80) --shown;  // not within a character
  return '"' + std::string(text.substr(0, shown)) + (shown < text.size() ? "...\"" : "\"");
}

text_file::text_file(path file)
    : name_(std::move(file)), bytes_(read_bytes(name_)), text_(bytes_.data(), bytes_.size()) {
  if (text_.starts_with("\xef\xbb\xbf")) text_.remove_prefix(3);
  if (const std::size_t at = text_.find('\0'); at != std::string_view::npos) {
    line_reader before(name_, text_.substr(0, at + 1));
    while (before.next()) {
    }
    throw before.fault("it has a NUL byte, so it is not UTF-8 text; it may be UTF-16 or compressed");
  }
}

}  // namespace heddle::io
