// Finds the shift between two images of one scene whose grey levels do not correspond, by mutual information.
#include <algorithm>
#include <cmath>
#include <iostream>
#include <vector>

#include <heddle/histogram.hpp>
#include <heddle/information.hpp>

namespace {

constexpr std::size_t side = 128;
constexpr std::size_t shifts = 24;  // that are tried along each axis
constexpr std::size_t window = side - shifts + 1;
constexpr std::size_t bins = 32;

/// The scene from (top, left), as seen by a sensor with this `response`.
template <class Response>
std::vector<std::uint8_t> photograph(double top, double left, Response response) {
  std::vector<std::uint8_t> pixels;
  for (std::size_t row = 0; row < side; ++row) {
    for (std::size_t column = 0; column < side; ++column) {
      const double y = top + row;
      const double x = left + column;
      const double depth = std::sin(0.11 * x + 0.002 * y * y) * std::cos(0.07 * y - 0.001 * x * x);
      pixels.push_back(static_cast<std::uint8_t>(255 * response(depth)));
    }
  }
  return pixels;
}

}  // namespace

int main() try {
  const auto ctx = heddle::cuda_available() ? heddle::context::cuda() : heddle::context::cpu();
  const heddle::buffer fixed(ctx, photograph(7, 19, [](double depth) { return (1 + depth) / 2; }));
  const heddle::buffer moving(ctx, photograph(0, 0, [](double depth) { return std::abs(depth); }));

  const auto grey = heddle::axis::regular(bins, 0, 256);
  const auto reference = heddle::as_pitched(fixed, window, window, side);
  const auto image = heddle::as_pitched(moving, side, side, side);
  heddle::buffer<std::uint32_t> counts(ctx, shifts * shifts * bins * bins);
  for (std::size_t down = 0; down < shifts; ++down) {
    const auto windows =
        heddle::sliding_windows(heddle::crop(image, down, 0, window, side), window);  // nothing is copied
    heddle::histogram(ctx, {{reference, grey}, {windows, grey}},
                      heddle::as_span(counts).subspan(down * shifts * bins * bins, shifts * bins * bins));
  }
  heddle::buffer<heddle::joint_information> information(ctx, shifts * shifts);
  heddle::mutual_information(ctx, counts, bins, bins, information);

  const auto scores = information.to_vector();
  const auto best = std::ranges::max_element(scores, {}, &heddle::joint_information::mutual_information);
  const std::size_t shift = best - scores.begin();
  std::cout << shift / shifts << " down and " << shift % shifts << " right: " << best->mutual_information << " nats\n";
  return shift == 7 * shifts + 19 ? 0 : 1;
} catch (const std::exception& failure) {
  std::cerr << failure.what() << '\n';
  return 1;
}
