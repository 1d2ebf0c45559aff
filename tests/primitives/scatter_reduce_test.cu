#include <thrust/iterator/counting_iterator.h>

#include <heddle/primitives/scatter_reduce.hpp>

#include "datasets/keys.hpp"
#include "primitives/affine_map.hpp"
#include "support/backends.hpp"

namespace heddle::test {
namespace {

constexpr std::size_t bins = 3000;

/// Drops some samples at each end.
struct shifted_key {
  HEDDLE_HOST_DEVICE std::int64_t operator()(std::uint32_t key, std::int64_t) const { return std::int64_t{key} - 50; }
};

template <class Value>
struct by_index {
  HEDDLE_HOST_DEVICE auto operator()(std::uint32_t, std::int64_t index) const { return Value()(index); }
};

struct small_number {
  HEDDLE_HOST_DEVICE int operator()(std::int64_t index) const { return static_cast<int>(index * 7919 % 1001) - 500; }
};

template <class Value, class T, class Operator, class Scatter>
void check_scatter(const context& ctx, reduction<T, Operator> reduce, T start, Scatter scatter) {
  for (const auto& [shape, shape_name] : datasets::distributions) {
    CAPTURE(shape_name);
    const auto keys = datasets::make_keys({.shape = shape, .size = 30'011, .rows = 31, .columns = 100});
    std::vector<T> expected(bins, start);
    buffer result(ctx, expected);
    for (std::size_t i = 0; i < keys.size(); ++i) {
      const auto bin = static_cast<std::size_t>(shifted_key()(keys[i], 0));
      if (bin < bins) expected[bin] = reduce.combine(expected[bin], T(Value()(i)));
    }
    const buffer stored(ctx, keys);
    const auto input = samples(keys.size(), stored.data(), thrust::counting_iterator<std::int64_t>(0));
    with_executor(ctx, [&](const auto& exec) {
      scatter(exec, input, shifted_key(), by_index<Value>(), reduce, as_span(result));
    });
    CHECK(first_difference(result.to_vector(), expected) == -1);
  }
}

}  // namespace

TEMPLATE_TEST_CASE("scatter by sort combines in the samples' order", "[primitives]", on_cpu, on_cuda) {
  const context ctx = TestType::make();
  const auto by_sort = [](const auto&... arguments) { scatter_by_sort(arguments...); };
  check_scatter<map_at<std::uint16_t>>(ctx, composition<std::uint16_t>, {3, 4}, by_sort);
  check_scatter<map_at<std::uint64_t>>(ctx, composition<std::uint64_t>, {3, 4}, by_sort);
}

TEMPLATE_TEST_CASE("scatter by atomics takes sums and other operators", "[primitives]", on_cpu, on_cuda) {
  const context ctx = TestType::make();
  const auto by_atomics = [](const auto&... arguments) { scatter_by_atomics(arguments...); };
  check_scatter<small_number>(ctx, sum_of<double>(), 0.5, by_atomics);
  check_scatter<small_number>(ctx, minimum_of<int>(), 100, by_atomics);
}

TEMPLATE_TEST_CASE("the scatters with private or cached bins take sums and other operators", "[primitives][racecheck]",
                   on_cpu, on_cuda) {
  const context ctx = TestType::make();
  const auto privatized = [](const auto&... arguments) { scatter_privatized(arguments...); };
  const auto cached = [](const auto&... arguments) { scatter_by_cached_atomics(arguments...); };
  check_scatter<small_number>(ctx, sum_of<double>(), 0.5, privatized);
  check_scatter<small_number>(ctx, minimum_of<int>(), 100, privatized);
  check_scatter<small_number>(ctx, minimum_of<int>(), 100, cached);
}

}  // namespace heddle::test
