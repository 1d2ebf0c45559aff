// Inputs that histogram libraries are known to get wrong.
#include <limits>

#include "datasets/keys.hpp"
#include "datasets/random.hpp"
#include "histogram/reference.hpp"

namespace heddle::test {
namespace {

template <class T>
std::vector<T> every_value() {
  std::vector<T> values(std::size_t{1} << 8 * sizeof(T));
  for (std::size_t i = 0; i < values.size(); ++i) values[i] = static_cast<T>(i);
  return values;
}

template <class Count>
void check_all_in_one_bin(const context& ctx, std::size_t size) {
  buffer<std::uint8_t> sevens(ctx, size);
  ctx.fill_bytes(sevens.data(), 7, size);
  std::vector<std::uint64_t> expected(65'536);
  expected[7 * 256 + 7] = size;
  check_every_strategy<Count>(ctx, size, expected,
                              [&](auto& counts, auto options) { histogram2d(ctx, sevens, sevens, counts, options); });
}

}  // namespace

TEMPLATE_TEST_CASE("the top bit of a key means what its type says", "[histogram]", on_cpu, on_cuda, on_cuda_48kb) {
  const context ctx = TestType::make();
  check_bincount(ctx, every_value<std::uint16_t>(), 65'536);
  check_bincount(ctx, every_value<std::int16_t>(), 65'536);
  check_histogram2d(ctx, every_value<std::uint8_t>(), every_value<std::uint8_t>(), 256, 256);
  check_histogram2d(ctx, every_value<std::int8_t>(), every_value<std::int8_t>(), 256, 256);
  check_histogram2d(ctx, every_value<std::uint8_t>(), every_value<std::uint8_t>(), 300, 257);
}

TEMPLATE_TEST_CASE("keys out of range are dropped, never wrapped", "[histogram]", on_cpu, on_cuda) {
  const context ctx = TestType::make();
  constexpr std::int64_t two_31 = std::int64_t{1} << 31;
  const std::vector<std::int64_t> keys{999, two_31 + 999, 2 * two_31 + 999, -1, -2 * two_31 + 999, 1000, INT64_MIN};
  check_bincount(ctx, keys, 1000);
  check_histogram2d(ctx, keys, std::vector<std::int64_t>(keys.size(), 1), 1000, 2);
  // Each pair would land in a bin if only its packed key were checked.
  check_histogram2d<std::uint32_t, std::int32_t>(ctx, {0, 1, 1 << 24, -1, 255}, {256, -1, 5, 300, 255}, 256, 256);
}

TEMPLATE_TEST_CASE("narrow counters carry exactly", "[histogram][heavy]", on_cpu, on_cuda, on_cuda_48kb) {
  const context ctx = TestType::make();
  // Enough for each block of a large GPU to fill a counter several times.
  const std::size_t size = ctx.backend() == backend::cuda ? 40'000'000 : 600'000;
  const std::vector<std::vector<std::uint16_t>> mixes{{4}, {5}, {4, 5}, {65'535, 65'534, 0}};
  for (const auto& mix : mixes) {
    CAPTURE(mix);
    std::vector<std::uint16_t> keys(size);
    for (std::size_t i = 0; i < size; ++i) keys[i] = mix[datasets::random_bits(1, i) % mix.size()];
    check_bincount<std::uint32_t>(ctx, keys, 65'536);
    check_bincount<std::uint64_t>(ctx, keys, 65'536);
  }
}

TEST_CASE("one block's counters carry exactly, hot or not - on_cuda", "[histogram][racecheck]") {
  const context ctx = on_cuda::make();
  // Blocks take turns at tiles of 16,384 keys, so all that is not dropped here meets in the first block.
  constexpr std::size_t tile = 16'384;
  const std::size_t turn = tile * ctx.hardware().processors;
  for (const std::uint64_t distinct : {1, 3}) {
    std::vector<std::int16_t> keys(13 * turn, -1);
    for (std::size_t i = 0; i < 13 * tile; ++i) {
      keys[i / tile * turn + i % tile] = static_cast<std::int16_t>(datasets::random_bits(2, i) % distinct * 4097);
    }
    const buffer stored(ctx, keys);
    auto counts = poisoned<std::uint32_t>(ctx, 30'000);
    bincount(ctx, stored, counts, {.strategy = histogram_strategy::privatized});
    CHECK(first_difference(counts.to_vector(), reference_bincount<std::int16_t>(keys, 30'000)) == -1);
  }
}

TEMPLATE_TEST_CASE("partition splits a popular bucket, whatever the order of the samples", "[histogram][racecheck]",
                   on_cpu, on_cuda, on_cuda_48kb) {
  const context ctx = TestType::make();
  constexpr std::uint32_t bins = 300'007;
  for (const auto shape : {datasets::distribution::mostly_one, datasets::distribution::zipf}) {
    auto keys = datasets::make_keys({shape, 200'003, 1, bins + 100});
    if (shape == datasets::distribution::zipf) std::ranges::sort(keys);
    auto counts = poisoned<std::uint32_t>(ctx, bins);
    bincount(ctx, buffer(ctx, keys), counts, {.strategy = histogram_strategy::partition});
    CHECK(first_difference(counts.to_vector(), reference_bincount<std::uint32_t>(keys, bins)) == -1);
  }
}

TEMPLATE_TEST_CASE("2^28 bins are counted in bounded scratch", "[histogram][heavy]", on_cuda, on_cuda_48kb) {
  const context plain = TestType::make();
  constexpr std::uint32_t bins = 1U << 28;
  // More samples than one chunk holds.
  const auto host = datasets::make_keys({datasets::distribution::zipf, 70'000'001, 1, bins});
  const buffer keys(plain, host);
  const auto meter = std::make_shared<metered_memory>(plain);
  auto counts = poisoned<std::uint32_t>(plain, bins);
  bincount(TestType::make(meter), keys, counts);
  CHECK(first_difference(counts.to_vector(), datasets::plain_counts(host, bins)) == -1);
  CHECK(meter->peak <= 200 << 20);
}

TEST_CASE("2^28 samples in one bin are counted exactly - on_cuda", "[histogram][heavy]") {
  check_all_in_one_bin<std::uint32_t>(on_cuda::make(), std::size_t{1} << 28);
}

TEST_CASE("more than 2^32 samples in one bin are counted exactly - on_cuda", "[histogram][.huge]") {
  check_all_in_one_bin<std::uint64_t>(on_cuda::make(), (std::size_t{1} << 32) + 12'345);
}

TEMPLATE_TEST_CASE("counters that could wrap are refused", "[histogram]", on_cpu, on_cuda) {
  const context ctx = TestType::make();
  const buffer<std::uint8_t> key(ctx, 1);
  buffer<std::uint32_t> counts(ctx, 4);
  buffer<std::int32_t> signed_counts(ctx, 4);
  // The refusal comes before anything is read, so the arrays need not exist.
  const any_span two_32(key.data(), std::size_t{1} << 32, element_type_of<std::uint8_t>);
  CHECK_THROWS_SAYING(bincount(ctx, two_32, counts), argument_error, "use 64-bit counts");
  CHECK_THROWS_SAYING(bincount(ctx, two_32.first(std::size_t{1} << 31), signed_counts), argument_error, "2147483647");
}

TEMPLATE_TEST_CASE("scratch does not grow with processors times bins", "[histogram][heavy]", on_cpu, on_cuda) {
  const context plain = TestType::make();
  constexpr std::uint32_t bins = 29'000'000;
  const auto host = datasets::make_keys({.size = 1'000'000, .rows = 1, .columns = bins});
  const auto expected = reference_bincount<std::uint32_t>(host, bins);
  const buffer keys(plain, host);

  for (const auto& strategy : strategies<histogram_strategy>) {
    CAPTURE(strategy.name);
    const auto meter = std::make_shared<metered_memory>(plain);
    auto counts = poisoned<std::uint32_t>(plain, bins);
    const auto count = [&] { bincount(TestType::make(meter), keys, counts, {.strategy = strategy.id}); };
    if (plain.backend() == backend::cuda &&
        (strategy.id == histogram_strategy::multi_pass || strategy.id == histogram_strategy::privatized)) {
      CHECK_THROWS_SAYING(count(), unsupported_error, "for 29000000 bins");
      continue;
    }
    count();
    CHECK(first_difference(counts.to_vector(), expected) == -1);
    CHECK(meter->peak <= 2 * (keys.size_bytes() + counts.size_bytes()));
  }
}

}  // namespace heddle::test
