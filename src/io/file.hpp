// Whole files in and out.
#pragma once

#include <cstdio>
#include <filesystem>
#include <functional>
#include <memory>
#include <ostream>
#include <string>
#include <string_view>

#include <heddle/error.hpp>

#include "io/bulk_array.hpp"

namespace heddle::io {

using path = std::filesystem::path;

/// The message is "FILE: " and then the parts.
struct file_error : error {
  template <class... Parts>
  explicit file_error(const path& file, const Parts&... parts) : error(file.string(), ": ", parts...) {}
};

/// An open file that knows how much of it is left, so that a header's promises can be checked before they cost memory.
class input_file {
 public:
  explicit input_file(path file);

  const path& name() const { return name_; }
  std::size_t remaining() const { return size_ - offset_; }

  /// `what` names the bytes, for the error if the file ends among them.
  void read(void* to, std::size_t bytes, std::string_view what);
  std::string read_string(std::size_t bytes, std::string_view what);

 private:
  void require(std::size_t bytes, std::string_view what) const;

  path name_;
  std::unique_ptr<std::FILE, int (*)(std::FILE*)> stream_{nullptr, std::fclose};
  std::size_t size_ = 0;
  std::size_t offset_ = 0;
};

bulk_array<char> read_bytes(const path& file);

/// Gives `file` what `write` writes, or leaves it as it was if anything fails.
void replace_file(const path& file, const std::function<void(std::ostream&)>& write);

/// With its dot, in lower case.
std::string extension_of(const path& file);

std::string lower_case(std::string_view text);

}  // namespace heddle::io
