#include <heddle/primitives/semiring_spmv.hpp>

#include "primitives/affine_map.hpp"
#include "spmv/reference.hpp"

namespace heddle::test {
namespace {

template <class Word>
void check_order_is_kept(const context& ctx, const std::vector<std::size_t>& lengths) {
  std::vector<std::int64_t> offsets{0};
  std::vector<affine_map<Word>> expected;
  for (const std::size_t length : lengths) {
    auto& result = expected.emplace_back(composition<Word>.identity);
    for (std::size_t i = 0; i < length; ++i) result = then()(result, map_at<Word>()(offsets.back() + i));
    offsets.push_back(offsets.back() + length);
  }

  const buffer stored(ctx, offsets);
  auto results = poisoned<affine_map<Word>>(ctx, lengths.size());
  with_executor(ctx, [&](const auto& exec) {
    segmented_reduce(exec, segments(stored, offsets.back()), map_at<Word>(), composition<Word>,
                     store_to{results.data()});
  });
  CHECK(first_difference(results.to_vector(), expected) == -1);
}

struct square {
  HEDDLE_HOST_DEVICE std::int64_t operator()(std::int64_t i) const { return i * i; }
};

struct keep_shorter {
  int* distances;

  HEDDLE_HOST_DEVICE void operator()(std::int64_t vertex, int through_neighbour) const {
    if (through_neighbour < distances[vertex]) distances[vertex] = through_neighbour;
  }
};

}  // namespace

TEMPLATE_TEST_CASE("a segmented reduce keeps its operands in order", "[primitives]", on_cpu, on_cuda, on_cuda_48kb) {
  const context ctx = TestType::make();
  for (std::uint64_t seed = 1; seed <= 10; ++seed) {
    CAPTURE(seed);
    check_order_is_kept<std::uint16_t>(ctx, awkward_lengths(seed));
    check_order_is_kept<std::uint64_t>(ctx, awkward_lengths(seed));
  }
  // Enough for each warp of a large GPU to take several tiles.
  const std::size_t many = ctx.backend() == backend::cuda ? 5'000'000 : 50'000;
  std::vector<std::size_t> lengths;
  for (std::uint64_t seed = 0; seed < many / 50'000; ++seed) {
    std::ranges::copy(awkward_lengths(seed), std::back_inserter(lengths));
  }
  check_order_is_kept<std::uint16_t>(ctx, lengths);
  check_order_is_kept<std::uint16_t>(ctx, {0, many, 0});
  check_order_is_kept<std::uint16_t>(ctx, std::vector<std::size_t>(many));
  check_order_is_kept<std::uint16_t>(ctx, {});
}

TEMPLATE_TEST_CASE("offsets may be computed", "[primitives]", on_cpu, on_cuda) {
  const context ctx = TestType::make();
  constexpr std::int64_t count = 300;
  std::vector<std::int64_t> expected(count);
  for (std::int64_t s = 0; s < count; ++s) {
    for (std::int64_t i = s * s; i < (s + 1) * (s + 1); ++i) expected[s] += i * i;
  }
  auto sums = poisoned<std::int64_t>(ctx, count);
  with_executor(ctx, [&](const auto& exec) {
    segmented_reduce(exec, segments(count, count * count, square()), square(), sum_of<std::int64_t>(),
                     store_to{sums.data()});
  });
  CHECK(sums.to_vector() == expected);
}

TEST_CASE("a segmented reduce is free of races - on_cuda", "[primitives][racecheck]") {
  check_order_is_kept<std::uint16_t>(on_cuda::make(), awkward_lengths(1));
}

TEMPLATE_TEST_CASE("other semirings find shortest paths and reachability", "[primitives]", on_cpu, on_cuda) {
  const context ctx = TestType::make();
  // Row v lists the edges into v: 0 -> 1 costs 5, 0 -> 2 costs 1, 2 -> 1 costs 2, and 3 -> 0 costs 1.
  const test_matrix<int> graph(ctx, {4, 4, {0, 1, 3, 4, 4}, {3, 0, 2, 0}}, {1, 5, 2, 1});
  constexpr int far = std::numeric_limits<int>::max();
  buffer distances(ctx, std::vector{0, far, far, far});
  buffer<std::uint8_t> reached(ctx, 4);
  buffer<int> products(ctx, 4);
  with_executor(ctx, [&](const auto& exec) {
    for (int round = 0; round < 2; ++round) {
      const buffer before(ctx, distances.to_vector());
      semiring_spmv(exec, graph.stored.view(), before, min_plus<int>(), keep_shorter{distances.data()});
    }
    semiring_spmv(exec, graph.stored.view(), buffer(ctx, std::vector{0, 0, 7, 0}), or_and(), store_to{reached.data()});
    semiring_spmv(exec, graph.stored.view(), buffer(ctx, std::vector{1, 0, 10, 100}), plus_times<int>(),
                  store_to{products.data()});
  });
  CHECK(distances.to_vector() == std::vector{0, 3, 1, far});
  CHECK(reached.to_vector() == std::vector<std::uint8_t>{0, 1, 0, 0});
  CHECK(products.to_vector() == std::vector{100, 25, 1, 0});
}

}  // namespace heddle::test
