// Counts points by their squared distance from the origin, and races the strategies on that key.
#include <cstdint>
#include <iostream>
#include <random>
#include <vector>

#include <heddle/compare.hpp>
#include <heddle/primitives/count.hpp>

namespace {

struct squared_distance {
  HEDDLE_HOST_DEVICE int operator()(int x, int y) const { return x * x + y * y; }
};

std::vector<std::int8_t> coordinates(unsigned seed) {
  std::mt19937 random(seed);
  std::vector<std::int8_t> values(1'000'000);
  for (auto& value : values) value = static_cast<std::int8_t>(random());
  return values;
}

}  // namespace

int main() try {
  const auto ctx = heddle::cuda_available() ? heddle::context::cuda() : heddle::context::cpu();
  const heddle::buffer x(ctx, coordinates(1));
  const heddle::buffer y(ctx, coordinates(2));
  heddle::buffer<std::uint32_t> counts(ctx, 10'000);

  const auto count = [&](heddle::count_strategy strategy) {
    heddle::with_executor(ctx, [&](const auto& exec) {
      heddle::count_keys(exec, heddle::samples(x, y), squared_distance(), counts, {.strategy = strategy});
    });
  };

  const auto contenders = heddle::contenders_for<heddle::count_strategy>(count);
  const auto outcome = heddle::compare(ctx, contenders, heddle::same_as_first(ctx, counts));
  std::cout << heddle::tabulate(outcome);
  return outcome.all_agree() ? 0 : 1;
} catch (const std::exception& failure) {
  std::cerr << failure.what() << '\n';
  return 1;
}
