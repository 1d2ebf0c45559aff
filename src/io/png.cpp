#include "io/png.hpp"

#include <algorithm>
#include <csetjmp>
#include <cstring>
#include <string>
#include <string_view>

#include <png.h>

namespace heddle::io {
namespace {

constexpr std::size_t best_deflate_ratio = 1032;
constexpr std::size_t max_image_side = 1'000'000;

/// libpng's classic interface, since the simplified one converts gamma and so changes the values.
class decoder {
 public:
  decoder(path file, std::string_view bytes)
      : file_(std::move(file)),
        unread_(bytes),
        png_(png_create_read_struct(PNG_LIBPNG_VER_STRING, this, on_error, [](png_structp, png_const_charp) {})),
        info_(png_create_info_struct(png_)) {
    if (info_ == nullptr) throw file_error(file_, "libpng could not start");
    png_set_read_fn(png_, this, on_read);
    // Text and colour profiles are skipped unread, as libpng would allocate whatever length they claim.
    png_set_keep_unknown_chunks(png_, PNG_HANDLE_CHUNK_NEVER, nullptr, -1);
    png_set_user_limits(png_, PNG_UINT_31_MAX, PNG_UINT_31_MAX);  // its own refusal would not name the size
  }
  decoder(const decoder&) = delete;
  decoder& operator=(const decoder&) = delete;
  ~decoder() { png_destroy_read_struct(&png_, &info_, nullptr); }

  /// Rows x columns x channels, with one channel or three.
  array decode() {
    guarded([&] { png_read_info(png_, info_); });
    const std::size_t rows = png_get_image_height(png_, info_);
    const std::size_t columns = png_get_image_width(png_, info_);
    if (std::max(rows, columns) > max_image_side) {
      throw file_error(file_, "the image is ", rows, " x ", columns, "; the limit on each side is ", max_image_side);
    }
    if (rows * png_get_rowbytes(png_, info_) > best_deflate_ratio * unread_.size()) {
      throw file_error(file_, "the header promises ", rows, " x ", columns, " pixels, more than the file can hold");
    }
    guarded([&] {
      png_set_expand(png_);
      png_set_strip_alpha(png_);
      png_set_swap(png_);
      png_set_interlace_handling(png_);
      png_read_update_info(png_, info_);
    });

    const std::size_t row_bytes = png_get_rowbytes(png_, info_);
    array pixels = make_array({number_kind::unsigned_integer, png_get_bit_depth(png_, info_) / 8U},
                              {rows, columns, png_get_channels(png_, info_)});
    std::vector<png_bytep> row_starts(rows);
    for (std::size_t i = 0; i < rows; ++i) row_starts[i] = reinterpret_cast<png_bytep>(&pixels.bytes[i * row_bytes]);
    guarded([&] { png_read_image(png_, row_starts.data()); });
    return pixels;
  }

 private:
  /// libpng reports errors by longjmp, so `calls` must own nothing that has a destructor.
  template <class Calls>
  void guarded(Calls calls) {
    // NOLINTNEXTLINE(modernize-avoid-setjmp-longjmp)
    if (setjmp(png_jmpbuf(png_)) != 0) throw file_error(file_, "it is not a valid PNG file: ", failure_);
    calls();
  }

  static void on_error(png_structp png, png_const_charp message) {
    static_cast<decoder*>(png_get_error_ptr(png))->failure_ = message;
    png_longjmp(png, 1);
  }

  static void on_read(png_structp png, png_bytep to, std::size_t bytes) {
    std::string_view& unread = static_cast<decoder*>(png_get_io_ptr(png))->unread_;
    if (bytes > unread.size()) png_error(png, "it is cut short");
    std::memcpy(to, unread.data(), bytes);
    unread.remove_prefix(bytes);
  }

  path file_;
  std::string_view unread_;
  std::string failure_;
  png_structp png_;
  png_infop info_;
};

void keep_one_channel(const path& file, array& pixels) {
  const std::size_t width = pixels.type.bytes;
  const std::size_t columns = pixels.shape[1];
  const std::size_t count = pixels.shape[0] * columns;
  for (std::size_t i = 0; i < count; ++i) {
    const std::byte* red = &pixels.bytes[3 * width * i];
    if (!std::equal(red, red + 2 * width, red + width)) {
      throw file_error(file, "the pixel in row ", i / columns + 1, ", column ", i % columns + 1,
                       " is coloured; save each channel as a grey image");
    }
    std::memmove(&pixels.bytes[width * i], red, width);
  }
  pixels.bytes.resize(width * count);
}

}  // namespace

array read_png(const path& file) {
  const bulk_array<char> bytes = read_bytes(file);
  array pixels = decoder(file, {bytes.data(), bytes.size()}).decode();
  if (pixels.shape.back() == 3) keep_one_channel(file, pixels);
  pixels.shape.pop_back();
  return pixels;
}

}  // namespace heddle::io
