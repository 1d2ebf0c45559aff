#include <cuda/std/cmath>
#include <thrust/iterator/counting_iterator.h>

#include <heddle/primitives/count.hpp>
#include <heddle/primitives/regular_bins.hpp>

#include "datasets/random.hpp"
#include "histogram/reference.hpp"

#ifdef __CUDACC__
#include <thrust/device_vector.h>
#endif

namespace heddle::test {
namespace {

struct point {
  float x;
  float y;
  float z;
};

/// Columns of a narrow number, a structure and an iterator; keys that are 64 bits wide and sometimes negative.
struct mixed_key {
  HEDDLE_HOST_DEVICE std::int64_t operator()(std::int16_t level, point where, int index) const {
    return level + static_cast<std::int64_t>(cuda::std::floor(where.y)) * (index % 7 == 0 ? 1LL << 32 : 1);
  }
};

}  // namespace

TEMPLATE_TEST_CASE("the counting primitives take any columns and a user's key", "[primitives][racecheck]", on_cpu,
                   on_cuda, on_cuda_48kb) {
  const context ctx = TestType::make();
  constexpr int size = 70'001;
  constexpr std::size_t bins = 40'000;
  std::vector<std::int16_t> levels(size);
  std::vector<point> points(size);
  std::vector<std::int64_t> keys(size);
  for (int i = 0; i < size; ++i) {
    levels[i] = static_cast<std::int16_t>(datasets::random_bits(1, i));
    points[i] = {0, static_cast<float>(datasets::random_fraction(2, i) * 20'000), 0};
    keys[i] = mixed_key()(levels[i], points[i], i);
  }

  const buffer stored_levels(ctx, levels);
  const buffer stored_points(ctx, points);
  const auto input = samples(size, stored_levels.data(), stored_points.data(), thrust::counting_iterator<int>(0));
  check_every_strategy<std::uint32_t>(
      ctx, size, reference_bincount<std::int64_t>(keys, bins), [&](auto& counts, auto options) {
        with_executor(ctx, [&](const auto& exec) {
          count_keys(exec, input, mixed_key(), counts, {options.strategy, options.dropped, {options.accumulate}});
        });
      });
}

TEST_CASE("regular bins are a key functor, with NumPy's edges", "[primitives]") {
  const regular_bins tenths(axis::regular(10, 0, 1));
  CHECK(tenths(0.3) == 2);  // the edge is 3 x 0.1, which is a little more
  CHECK(tenths(1) == 9);
  CHECK(tenths(-1e-300) == no_bin);
  CHECK(tenths(NAN) == no_bin);
  CHECK_THROWS_SAYING(regular_bins(axis::regular(100, 1e15, 1e15 + 10)), argument_error, "8 ulps");
}

TEST_CASE("groups must divide the samples and the bins", "[primitives]") {
  const std::vector keys{0, 0, 3, 9};
  std::vector<int> counts(4);
  const auto count = [&](std::size_t groups) {
    count_multi_pass(cpu_executor(context::cpu()), samples(keys), cuda::std::identity(), counts, {.groups = groups});
  };
  count(2);
  CHECK(counts == std::vector{2, 0, 0, 1});
  CHECK_THROWS_SAYING(count(3), argument_error, "do not make 3 equal groups");
}

TEST_CASE("columns must agree in length", "[primitives]") {
  CHECK_THROWS_SAYING(samples(std::vector<int>(3), std::vector<char>(2)), argument_error,
                      "3 samples but another has 2");
}

#ifdef __CUDACC__
TEST_CASE("Thrust's vectors and device lambdas pass as they are - on_cuda", "[primitives]") {
  const cuda_executor exec(on_cuda::make());
  const thrust::device_vector<float> heights = std::vector{0.5F, 2.25F, 2.75F, -1.5F};
  thrust::device_vector<int> counts(3);
  count_multi_pass(exec, samples(heights), [] __device__(float height) { return __float2int_rd(height); }, counts);
  CHECK(counts == std::vector{1, 0, 2});

  const thrust::device_vector<int> keys = std::vector{1, 1, 2};
  bincount(exec.context(), keys, counts);
  CHECK(counts == std::vector{0, 2, 1});
  CHECK_THROWS_AS(cpu_executor(exec.context()), argument_error);
}
#endif

}  // namespace heddle::test
