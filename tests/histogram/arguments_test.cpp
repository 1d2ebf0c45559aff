#include "histogram/reference.hpp"

namespace heddle::test {

TEST_CASE("a flat range of counts is 256 x 256, first input by row", "[histogram]") {
  const std::vector<int> a{1, 1, 255};
  const std::vector<int> b{2, 2, 0};
  std::vector<unsigned long long> counts(65'536, 9);
  histogram2d(context::cpu(), a, b, counts);
  CHECK(counts[256 + 2] == 2);
  CHECK(counts[std::size_t{255} * 256] == 1);
  CHECK(std::ranges::count(counts, 0) == 65'534);
}

TEST_CASE("bincount and histogram2d take a mask", "[histogram]") {
  const std::vector keys{0, 1, 1, 5, 5};
  const std::array mask{true, false, true, false, true};
  std::uint64_t dropped = 0;
  std::vector<int> counts(4);
  bincount(context::cpu(), keys, counts, {.dropped = &dropped, .mask = mask});
  CHECK(counts == std::vector{1, 1, 0, 0});
  CHECK(dropped == 1);
  histogram2d(context::cpu(), keys, keys, as_matrix(counts, 2, 2), {.mask = mask});
  CHECK(counts == std::vector{1, 0, 0, 1});
}

TEST_CASE("bad arguments are named, and leave the counts alone", "[histogram]") {
  const context ctx = context::cpu();
  const std::vector<int> three(3);
  std::vector<int> counts(65'536, 9);

  CHECK_THROWS_SAYING(histogram2d(ctx, three, std::vector<int>(4), counts), argument_error, "3 samples but b has 4");
  CHECK_THROWS_SAYING(histogram2d(ctx, three, std::vector<std::uint8_t>(3), counts), argument_error,
                      "a holds int32 but b holds uint8");
  CHECK_THROWS_SAYING(bincount(ctx, std::vector<float>(3), counts), argument_error, "keys holds float32");
  CHECK_THROWS_SAYING(histogram2d(ctx, three, three, as_span(counts).first(12'100)), argument_error, "as_matrix");
  CHECK_THROWS_SAYING(bincount(ctx, as_span(counts).last(5), counts), argument_error, "input 1 and counts overlap");
  CHECK_THROWS_SAYING(bincount(ctx, span<const int>(static_cast<int*>(nullptr), 3), counts), argument_error, "null");
  CHECK_THROWS_SAYING(bincount(ctx, three, span<int>(counts.data(), max_bins + 1)), argument_error, "the limit is");
  CHECK(std::ranges::count(counts, 9) == 65'536);
}

TEST_CASE("memory that the back end cannot reach is an error - on_cuda", "[histogram]") {
  const context gpu = on_cuda::make();
  const std::vector<int> host_keys{1, 1, 0};
  const buffer keys(gpu, host_keys);
  std::vector<unsigned> host_counts(2);
  buffer<unsigned> counts(gpu, 2);
  std::uint64_t dropped = 0;

  CHECK_THROWS_SAYING(bincount(gpu, host_keys, counts), argument_error, "input 1 is in host memory");
  CHECK_THROWS_SAYING(bincount(gpu, keys, host_counts), argument_error, "counts is in host memory");
  CHECK_THROWS_SAYING(bincount(gpu, keys, counts, {.dropped = &dropped}), argument_error, "dropped is in host memory");
  CHECK_THROWS_SAYING(bincount(context::cpu(), keys, host_counts), argument_error, "input 1 is in GPU memory");
  bincount(gpu, keys, counts);
  CHECK(counts.to_vector() == std::vector<unsigned>{1, 2});
}

TEST_CASE("automatic never picks a strategy that skew would collapse", "[histogram]") {
  for (const std::size_t shared_memory : {48 << 10, 64 << 10, 227 << 10}) {
    const hardware gpu{.backend = backend::cuda, .processors = 132, .shared_memory = shared_memory};
    for (std::size_t bins = 1; bins <= max_bins; bins *= 2) {
      for (const auto atomics : {count_strategy::global_atomics, count_strategy::merged_atomics}) {
        CHECK(choose_count_strategy(gpu, 1 << 20, bins) != atomics);
        CHECK(choose_count_strategy(context::cpu().hardware(), 1 << 20, bins) != atomics);
      }
    }
  }
}

}  // namespace heddle::test
