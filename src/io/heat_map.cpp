#include "io/heat_map.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <limits>

#include <png.h>

namespace heddle::io {
namespace {

using colour = std::array<std::uint8_t, 3>;
constexpr std::size_t levels = 256;

/// Level 0 is black. The rest rise steadily in lightness, so that the map also reads in grey.
std::array<colour, levels> make_palette() {
  constexpr std::array<colour, 5> stops{{{30, 25, 95}, {115, 35, 135}, {205, 65, 85}, {248, 150, 35}, {253, 250, 185}}};
  std::array<colour, levels> palette{};
  for (std::size_t level = 1; level < levels; ++level) {
    const double position = static_cast<double>((level - 1) * (stops.size() - 1)) / (levels - 2);
    const std::size_t stop = std::min(static_cast<std::size_t>(position), stops.size() - 2);
    for (std::size_t channel = 0; channel < 3; ++channel) {
      const double value =
          std::lerp(stops[stop][channel], stops[stop + 1][channel], position - static_cast<double>(stop));
      palette[level][channel] = static_cast<std::uint8_t>(std::lround(value));
    }
  }
  return palette;
}

/// Spreads the finite, positive values over the levels from 1 up.
template <class T>
std::vector<std::uint8_t> log_levels(span<const T> values) {
  const auto is_shown = [](double value) { return value > 0 && std::isfinite(value); };
  double least = std::numeric_limits<double>::max();
  double most = 0;
  for (const T element : values) {
    const auto value = static_cast<double>(element);
    if (!is_shown(value)) continue;
    least = std::min(least, value);
    most = std::max(most, value);
  }
  std::vector<std::uint8_t> pixels(values.size());
  std::ranges::transform(values, pixels.begin(), [&](T element) {
    const auto value = static_cast<double>(element);
    if (!is_shown(value)) return std::uint8_t{0};
    const double height = most > least ? (std::log(value) - std::log(least)) / (std::log(most) - std::log(least)) : 1;
    return static_cast<std::uint8_t>(1 + std::lround(height * (levels - 2)));
  });
  return pixels;
}

}  // namespace

void write_heat_map(std::ostream& out, const array_view& matrix) {
  const auto pixels = visit(matrix.elements.type(), [&]<class T>(T) { return log_levels(matrix.elements.as<T>()); });
  const auto palette = make_palette();

  png_image image{};
  image.version = PNG_IMAGE_VERSION;
  image.height = static_cast<png_uint_32>(matrix.shape.at(0));
  image.width = static_cast<png_uint_32>(matrix.shape.at(1));
  image.format = PNG_FORMAT_RGB_COLORMAP;
  image.colormap_entries = levels;

  png_alloc_size_t size = PNG_IMAGE_PNG_SIZE_MAX(image);
  std::vector<char> encoded(size);
  if (png_image_write_to_memory(&image, encoded.data(), &size, 0, pixels.data(), 0, palette.data()) == 0) {
    throw error("cannot draw ", to_string(matrix.shape), " values as a PNG image: ", image.message);
  }
  out.write(encoded.data(), static_cast<std::streamsize>(size));
}

}  // namespace heddle::io
