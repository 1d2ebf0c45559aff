#include "io/npy.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <charconv>
#include <string_view>

#include <heddle/detail/arithmetic.hpp>

namespace heddle::io {
namespace {

static_assert(std::endian::native == std::endian::little);

constexpr std::string_view magic = "\x93NUMPY";
constexpr std::size_t max_dimensions = 64;  // as in NumPy

/// The Python dictionary at the start of the file.
class npy_header {
 public:
  explicit npy_header(input_file& in) : file_(in.name()) {
    if (in.read_string(std::min(magic.size(), in.remaining()), "the signature") != magic) {
      throw file_error(file_, "it is not a .npy file: it does not start with the NumPy signature");
    }
    std::array<std::uint8_t, 2> version{};
    in.read(version.data(), version.size(), "the version");
    if (version[0] < 1 || version[0] > 3) throw file_error(file_, ".npy version ", version[0], " is not one of 1 to 3");
    std::uint32_t length = 0;
    in.read(&length, version[0] == 1 ? 2 : 4, "the header's length");
    text_ = in.read_string(length, "the header");
    std::erase_if(text_, [](char c) { return c == ' ' || c == '\n' || c == '\t'; });
    std::ranges::replace(text_, '"', '\'');
  }

  bool is_column_major() const {
    const std::string_view value = value_of("fortran_order");
    if (!value.starts_with("True") && !value.starts_with("False")) throw malformed("fortran_order");
    return value.starts_with("True");
  }

  bool is_big_endian() const { return value_of("descr").starts_with("'>"); }

  element_type type() const {
    const std::string_view value = value_of("descr");
    if (value.starts_with('[')) throw file_error(file_, "it holds records; save each field as an array of its own");
    std::string_view code = enclosed("descr", '\'', '\'');
    if (code.find_first_of("<>|=") == 0) code.remove_prefix(1);
    for (const std::size_t bytes : {1, 2, 4, 8}) {
      const auto is = [&](char kind) { return code == kind + std::to_string(bytes); };
      if (is('u') || (is('b') && bytes == 1)) return {number_kind::unsigned_integer, bytes};
      if (is('i')) return {number_kind::signed_integer, bytes};
      if (is('f') && bytes >= 4) return {number_kind::floating_point, bytes};
      if (code == 'c' + std::to_string(2 * bytes) && bytes >= 4) return {number_kind::complex, 2 * bytes};
    }
    throw file_error(file_, "its element type '", code.substr(0, 16),
                     "' is not an integer, or a real or complex number of 32- or 64-bit floats");
  }

  io::shape shape() const {
    io::shape extents;
    for (std::string_view rest = enclosed("shape", '(', ')'); !rest.empty();) {
      const auto [end, failure] = std::from_chars(rest.data(), rest.data() + rest.size(), extents.emplace_back());
      if (failure != std::errc() || extents.size() > max_dimensions) throw malformed("shape");
      rest.remove_prefix(end - rest.data());
      if (rest.starts_with('L')) rest.remove_prefix(1);  // Python 2 wrote these
      if (rest.starts_with(',')) rest.remove_prefix(1);
    }
    return extents;
  }

 private:
  file_error malformed(std::string_view key) const { return file_error(file_, "the header has no valid '", key, "'"); }

  /// The text from the key's value onwards.
  std::string_view value_of(std::string_view key) const {
    const std::string label = std::string("'").append(key).append("':");
    const std::size_t at = text_.find(label);
    if (at == std::string::npos) throw malformed(key);
    return std::string_view(text_).substr(at + label.size());
  }

  std::string_view enclosed(std::string_view key, char open, char close) const {
    const std::string_view value = value_of(key);
    const std::size_t end = value.find(close, 1);
    if (!value.starts_with(open) || end == std::string_view::npos) throw malformed(key);
    return value.substr(1, end - 1);
  }

  path file_;
  std::string text_;
};

void swap_bytes(array& data) {
  const auto swap_each = [&]<class T>(T (*swapped)(T)) {
    for (T& part : data.as<T>()) part = swapped(part);
  };
  const std::size_t width = parts_of(data.elements()).type().bytes;
  if (width == 2) swap_each(+[](std::uint16_t part) { return __builtin_bswap16(part); });
  if (width == 4) swap_each(+[](std::uint32_t part) { return __builtin_bswap32(part); });
  if (width == 8) swap_each(+[](std::uint64_t part) { return __builtin_bswap64(part); });
}

/// Refuses a shape that is not that of the bytes that follow.
void check_size(const input_file& in, element_type type, const io::shape& extents) {
  std::size_t nonzero_product = 1;
  bool overflows = false;
  for (const std::size_t extent : extents) {
    overflows |= __builtin_mul_overflow(nonzero_product, std::max<std::size_t>(extent, 1), &nonzero_product);
  }
  const bool is_empty = std::ranges::count(extents, 0) != 0;
  if (is_empty && (overflows || nonzero_product > free_side)) {
    throw file_error(in.name(), "its shape is ", to_string(extents),
                     "; the limit on the other sides of an empty array is ", free_side);
  }
  std::size_t bytes = 0;
  if (overflows || __builtin_mul_overflow(is_empty ? 0 : nonzero_product, type.bytes, &bytes) ||
      bytes != in.remaining()) {
    throw file_error(in.name(), "the header promises ", to_string(extents), " ", name(type), " values, but ",
                     in.remaining(), " bytes follow");
  }
}

}  // namespace

array read_npy(const path& file) {
  input_file in(file);
  const npy_header header(in);
  const element_type type = header.type();
  check_size(in, type, header.shape());
  array data = make_array(type, header.shape());
  in.read(data.bytes.data(), data.bytes.size(), "the data");
  if (header.is_big_endian()) swap_bytes(data);
  data.is_column_major = header.is_column_major() && data.shape.size() > 1;
  return data;
}

void write_npy(std::ostream& out, const array_view& data) {
  const element_type type = data.elements.type();
  std::string text = std::string("{'descr': '<") + name(type).front() + std::to_string(type.bytes) +
                     "', 'fortran_order': False, 'shape': (";
  for (const std::size_t extent : data.shape) text += std::to_string(extent) + ", ";
  text += "), }";

  // Spaces and a newline pad the header so that the data starts on a multiple of 64 bytes.
  constexpr std::size_t preamble = magic.size() + 4;
  text.resize(detail::round_up(preamble + text.size() + 1, 64) - preamble - 1, ' ');
  text += '\n';
  out << magic << '\1' << '\0' << static_cast<char>(text.size() % 256) << static_cast<char>(text.size() / 256) << text;
  out.write(static_cast<const char*>(data.elements.data()), static_cast<std::streamsize>(data.elements.size_bytes()));
}

}  // namespace heddle::io
