#include <random>

#include "datasets/keys.hpp"
#include "histogram/reference.hpp"

namespace heddle::test {
namespace {

/// Mostly inside `bins`, with runs, popular values, near misses and arbitrary bit patterns mixed in.
template <class T>
std::vector<T> awkward_values(std::mt19937_64& random, std::size_t size, std::size_t bins) {
  const std::uint64_t repeat_percent = random() % 2 * 97;
  const std::uint64_t popular_percent = random() % 2 * 80;
  std::vector<T> values(size);
  for (std::size_t i = 0; i < size; ++i) {
    if (i > 0 && random() % 100 < repeat_percent) {
      values[i] = values[i - 1];
    } else if (random() % 100 < popular_percent) {
      values[i] = static_cast<T>((bins - 1) / (1 + random() % 3));
    } else {
      values[i] = static_cast<T>(random() % 16 == 0 ? random() : random() % (bins + 4) - 2);
    }
  }
  return values;
}

template <class T>
void check_random_shapes(const context& ctx, std::uint64_t seed) {
  std::mt19937_64 random(seed);
  const auto up_to = [&](int bits) { return 1 + random() % (std::size_t{2} << random() % bits); };
  for (int round = 0; round < 4; ++round) {
    const std::size_t skip = random() % 2 * (random() % 17);
    const std::size_t size = skip + up_to(17);
    const std::size_t rows = up_to(9);
    const std::size_t columns = up_to(9);
    CAPTURE(seed, round, name(element_type_of<T>), skip, rows, columns);
    const auto a = awkward_values<T>(random, size, rows);
    const auto b = awkward_values<T>(random, size, columns);
    const auto keys = awkward_values<T>(random, size, rows * columns);
    if (round % 2 == 0) {
      check_bincount<std::uint32_t>(ctx, keys, rows * columns, skip);
      check_histogram2d<std::int64_t>(ctx, a, b, rows, columns, skip);
    } else {
      check_bincount<std::uint64_t>(ctx, keys, rows * columns, skip);
      check_histogram2d<std::int32_t>(ctx, a, b, rows, columns, skip);
    }
  }
}

}  // namespace

TEMPLATE_TEST_CASE("256 x 256 counts are right on every distribution", "[histogram]", on_cpu, on_cuda, on_cuda_48kb) {
  const context ctx = TestType::make();
  for (const auto& [shape, shape_name] : datasets::distributions) {
    CAPTURE(shape_name);
    const auto keys = datasets::make_keys({.shape = shape, .size = 300'007});
    const auto ints = datasets::split_keys<std::int32_t>(keys);
    const auto bytes = datasets::split_keys<std::uint8_t>(keys);
    check_histogram2d(ctx, ints.a, ints.b, 256, 256);
    check_histogram2d(ctx, bytes.a, bytes.b, 256, 256);
    check_histogram2d(ctx, bytes.a, bytes.b, 110, 110, 3);
  }
}

TEMPLATE_TEST_CASE("counts are right on random types, shapes and alignments", "[histogram]", on_cpu, on_cuda,
                   on_cuda_48kb) {
  const context ctx = TestType::make();
  check_random_shapes<std::uint8_t>(ctx, 1);
  check_random_shapes<std::int8_t>(ctx, 2);
  check_random_shapes<std::uint16_t>(ctx, 3);
  check_random_shapes<std::int16_t>(ctx, 4);
  check_random_shapes<std::uint32_t>(ctx, 5);
  check_random_shapes<std::int32_t>(ctx, 6);
  check_random_shapes<std::uint64_t>(ctx, 7);
  check_random_shapes<std::int64_t>(ctx, 8);
}

TEMPLATE_TEST_CASE("counts are right at lengths around a batch, a warp and a block", "[histogram]", on_cpu, on_cuda) {
  const context ctx = TestType::make();
  for (const std::size_t size : {0, 1, 15, 16, 17, 511, 512, 513, 16'383, 16'384, 16'385}) {
    const auto pairs = datasets::split_keys<std::uint8_t>(datasets::make_keys({.size = size + 1}));
    check_histogram2d(ctx, pairs.a, pairs.b, 256, 256, 1);
    check_bincount(ctx, std::vector(pairs.a.begin() + 1, pairs.a.end()), 200);
  }
}

TEMPLATE_TEST_CASE("counts are right from no bins to many passes of them", "[histogram]", on_cpu, on_cuda,
                   on_cuda_48kb) {
  const context ctx = TestType::make();
  const auto keys = datasets::make_keys({.size = 50'000, .rows = 1, .columns = 2'100'000});
  for (const std::size_t bins : {0, 1, 65'535, 65'537, 2'000'003}) check_bincount(ctx, keys, bins);
}

TEMPLATE_TEST_CASE("keys of every width are counted into more than 2^16 bins", "[histogram]", on_cpu, on_cuda) {
  const context ctx = TestType::make();
  std::mt19937_64 random(3);
  const auto check = [&]<class T>(T) {
    CAPTURE(name(element_type_of<T>));
    constexpr std::size_t size = 5003;
    check_bincount(ctx, awkward_values<T>(random, size, 70'001), 70'001);
    const auto a = awkward_values<T>(random, size, 301);
    check_histogram2d(ctx, a, awkward_values<T>(random, size, 251), 301, 251);
  };
  check(std::uint8_t{});
  check(std::uint16_t{});
  check(std::int32_t{});
  check(std::int64_t{});
}

TEST_CASE("a captured histogram counts what the arrays hold at each replay - on_cuda", "[histogram]") {
  const context ctx = on_cuda::make();
  constexpr std::size_t size = 100'003;
  buffer<std::uint8_t> a(ctx, size);
  buffer<std::uint8_t> b(ctx, size);
  buffer<std::uint32_t> counts(ctx, 65'536);
  auto dropped = poisoned<std::uint64_t>(ctx, 1);

  for (const auto& strategy : strategies<histogram_strategy>) {
    CAPTURE(strategy.name);
    const histogram_options options{strategy.id, dropped.data()};
    with_graph([&](const context& captured) { histogram2d(captured, a, b, counts, options); },
               [&](const auto& replay) {
                 for (const std::uint64_t seed : {1, 2}) {
                   const auto pairs =
                       datasets::split_keys<std::uint8_t>(datasets::make_keys({.size = size, .seed = seed}));
                   a.copy_from(pairs.a);
                   b.copy_from(pairs.b);
                   replay();
                   const auto expected = reference_histogram2d<std::uint8_t>(pairs.a, pairs.b, 256, 256);
                   CHECK(first_difference(counts.to_vector(), expected) == -1);
                   CHECK(dropped.to_vector().front() == 0);
                 }
               });
  }
}

}  // namespace heddle::test
