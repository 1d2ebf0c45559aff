#include <png.h>

#include "support/backends.hpp"
#include "support/files.hpp"

namespace heddle::test {
namespace {

struct png_form {
  int colour_type = PNG_COLOR_TYPE_GRAY;
  int depth = 8;
  int interlace = PNG_INTERLACE_NONE;
};

/// An image of two columns whose rows are all `row`, with a gamma that a reader must not apply.
std::string encode(png_form form, std::vector<png_byte> row, unsigned rows = 2, unsigned claimed_rows = 0) {
  std::string bytes;
  png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, nullptr, nullptr, nullptr);
  png_infop info = png_create_info_struct(png);
  const auto append = [](png_structp writer, png_bytep data, std::size_t size) {
    static_cast<std::string*>(png_get_io_ptr(writer))->append(data, data + size);
  };
  png_set_write_fn(png, &bytes, append, nullptr);
  png_set_user_limits(png, PNG_UINT_31_MAX, PNG_UINT_31_MAX);
  png_set_IHDR(png, info, 2, std::max(rows, claimed_rows), form.depth, form.colour_type, form.interlace, 0, 0);
  png_set_gAMA(png, info, 1.0);
  const std::vector<png_color> greys{{200, 200, 200}, {10, 10, 10}};
  if (form.colour_type == PNG_COLOR_TYPE_PALETTE) png_set_PLTE(png, info, greys.data(), 2);
  png_write_info(png, info);
  if (claimed_rows == 0) {
    std::vector<png_bytep> row_starts(rows, row.data());
    png_write_image(png, row_starts.data());
    png_write_end(png, nullptr);
  } else {
    png_write_chunk(png, reinterpret_cast<png_const_bytep>("IDAT"), row.data(), row.size());
  }
  png_destroy_write_struct(&png, &info);
  return bytes;
}

io::array read(const std::string& bytes) {
  return io::read_array(scratch_folder().write("image.png", bytes));
}

}  // namespace

TEST_CASE("a grey image reads the same however it is saved", "[io]") {
  const std::vector<std::uint8_t> expected{10, 200, 10, 200};
  CHECK(values_of<std::uint8_t>(read(encode({}, {10, 200}))) == expected);
  CHECK(values_of<std::uint8_t>(read(encode({.interlace = PNG_INTERLACE_ADAM7}, {10, 200}))) == expected);
  CHECK(values_of<std::uint8_t>(read(encode({PNG_COLOR_TYPE_GRAY_ALPHA}, {10, 0, 200, 255}))) == expected);
  CHECK(values_of<std::uint8_t>(read(encode({PNG_COLOR_TYPE_RGB}, {10, 10, 10, 200, 200, 200}))) == expected);
  CHECK(values_of<std::uint8_t>(read(encode({PNG_COLOR_TYPE_RGBA}, {10, 10, 10, 9, 200, 200, 200, 9}))) == expected);
  CHECK(values_of<std::uint8_t>(read(encode({PNG_COLOR_TYPE_PALETTE, 1}, {0x80}))) == expected);
  CHECK(values_of<std::uint8_t>(read(encode({.depth = 1}, {0x40}, 1))) == std::vector<std::uint8_t>{0, 255});
  CHECK(values_of<std::uint16_t>(read(encode({.depth = 16}, {1, 2, 255, 0}, 1))) ==
        std::vector<std::uint16_t>{258, 65'280});
  CHECK(read(encode({}, {10, 200}, 3)).shape == io::shape{3, 2});
}

TEST_CASE("a bad PNG is refused with its cause", "[io]") {
  const std::string good = encode({}, {10, 200});
  CHECK_THROWS_SAYING(read(encode({PNG_COLOR_TYPE_RGB}, {1, 1, 1, 2, 2, 3})), io::file_error,
                      "row 1, column 2 is coloured");
  CHECK_THROWS_SAYING(read(good.substr(0, good.size() - 20)), io::file_error, "cut short");
  CHECK_THROWS_SAYING(read(std::string(good).insert(33, "\x7f\xff\xff\xf0tEXt")), io::file_error, "cut short");
  CHECK_THROWS_SAYING(read("GIF89a and so on"), io::file_error, "Not a PNG");
  CHECK_THROWS_SAYING(read(encode({}, {10, 200}, 1, 900'000)), io::file_error, "more than the file can hold");
  CHECK_THROWS_SAYING(read(encode({}, {10, 200}, 1, 2'000'000'000)), io::file_error, "2000000000 x 2; the limit");
}

TEST_CASE("a heat map is black at zero and lightens evenly with the logarithm", "[io]") {
  const scratch_folder folder;
  const std::string file = folder.save("map.png", std::vector{0, 1, 10, 100, 1000, 10'000}, {2, 3});
  png_image image{};
  image.version = PNG_IMAGE_VERSION;
  REQUIRE(png_image_begin_read_from_file(&image, file.c_str()) != 0);
  REQUIRE((image.height == 2 && image.width == 3));
  image.format = PNG_FORMAT_GRAY;
  std::vector<png_byte> greys(6);
  REQUIRE(png_image_finish_read(&image, nullptr, greys.data(), 0, nullptr) != 0);
  CHECK(greys[0] == 0);
  for (std::size_t i = 1; i < greys.size(); ++i) CHECK(greys[i] >= greys[i - 1] + 20);
}

}  // namespace heddle::test
