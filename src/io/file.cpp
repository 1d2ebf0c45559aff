#include "io/file.hpp"

#include <algorithm>
#include <cctype>
#include <cerrno>
#include <fstream>
#include <random>
#include <system_error>
#include <utility>

#include <unistd.h>

#include <heddle/detail/arithmetic.hpp>

#include "io/pieces.hpp"

namespace heddle::io {
namespace {

namespace fs = std::filesystem;

std::string last_system_error() {
  return std::generic_category().message(errno);
}

}  // namespace

input_file::input_file(path file) : name_(std::move(file)) {
  std::error_code failure;
  size_ = fs::file_size(name_, failure);
  if (failure == std::errc::not_supported) throw file_error(name_, "cannot read it: it is not a regular file");
  if (failure) throw file_error(name_, "cannot read it: ", failure.message());
  if (size_ == 0) throw file_error(name_, "the file is empty");
  stream_.reset(std::fopen(name_.c_str(), "rb"));
  if (!stream_) throw file_error(name_, "cannot read it: ", last_system_error());
}

void input_file::require(std::size_t bytes, std::string_view what) const {
  if (bytes > remaining()) {
    throw file_error(name_, "the file is cut short: ", what, " needs ", bytes, " bytes but ", remaining(), " are left");
  }
}

void input_file::read(void* to, std::size_t bytes, std::string_view what) {
  require(bytes, what);
  // Most of a large read is the kernel clearing and filling pages, which threads can share.
  constexpr std::size_t piece_bytes = std::size_t{8} << 20;
  for_each_piece(detail::ceil_div(bytes, piece_bytes), [&](std::size_t piece) {
    const std::size_t last = std::min(bytes, (piece + 1) * piece_bytes);
    for (std::size_t at = piece * piece_bytes; at < last;) {
      const ssize_t got =
          pread(fileno(stream_.get()), static_cast<char*>(to) + at, last - at, static_cast<off_t>(offset_ + at));
      if (got <= 0)
        throw file_error(name_, "cannot read ", what, ": ", got < 0 ? last_system_error() : "the file has shrunk");
      at += got;
    }
  });
  offset_ += bytes;
}

std::string input_file::read_string(std::size_t bytes, std::string_view what) {
  require(bytes, what);
  std::string text(bytes, '\0');
  read(text.data(), bytes, what);
  return text;
}

bulk_array<char> read_bytes(const path& file) {
  input_file in(file);
  bulk_array<char> bytes(in.remaining());
  in.read(bytes.data(), bytes.size(), "its contents");
  return bytes;
}

void replace_file(const path& file, const std::function<void(std::ostream&)>& write) {
  std::error_code failure;
  const path target = fs::weakly_canonical(file, failure);  // through a link, not over it
  if (failure) throw file_error(file, "cannot write it: ", failure.message());
  const fs::file_status existing = fs::status(target, failure);
  if (fs::exists(existing) && !fs::is_regular_file(existing)) {
    throw file_error(file, "cannot write it: it is not a regular file");
  }

  const path draft = target.parent_path() / (".heddle-" + std::to_string(std::random_device()()));
  try {
    std::ofstream stream(draft, std::ios::binary);
    if (stream && fs::exists(existing)) fs::permissions(draft, existing.permissions(), failure);
    if (stream) write(stream);
    if (stream) stream.close();
    if (!stream) throw file_error(file, "cannot write it: ", last_system_error());
    fs::rename(draft, target, failure);
    if (failure) throw file_error(file, "cannot write it: ", failure.message());
  } catch (...) {
    fs::remove(draft, failure);
    throw;
  }
}

std::string extension_of(const path& file) {
  return lower_case(file.extension().string());
}

std::string lower_case(std::string_view text) {
  std::string lower(text);
  std::ranges::transform(lower, lower.begin(), [](unsigned char c) { return static_cast<char>(std::tolower(c)); });
  return lower;
}

}  // namespace heddle::io
