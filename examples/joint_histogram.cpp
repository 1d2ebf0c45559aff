// A 256 x 256 histogram from a plain C++ file, on the GPU if there is one.
#include <cstdint>
#include <iostream>
#include <vector>

#include <heddle/histogram.hpp>

int main() try {
  const auto ctx = heddle::cuda_available() ? heddle::context::cuda() : heddle::context::cpu();
  const heddle::buffer a(ctx, std::vector<std::uint8_t>{3, 3, 200});
  const heddle::buffer b(ctx, std::vector<std::uint8_t>{7, 7, 1});
  heddle::buffer<std::uint32_t> counts(ctx, 65'536);

  heddle::histogram2d(ctx, a, b, counts);

  const std::uint32_t seen = counts.to_vector()[3 * 256 + 7];
  std::cout << "(3, 7) occurs " << seen << " times\n";
  return seen == 2 ? 0 : 1;
} catch (const std::exception& failure) {
  std::cerr << failure.what() << '\n';
  return 1;
}
