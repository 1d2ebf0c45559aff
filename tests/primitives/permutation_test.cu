#include <numeric>

#include <thrust/execution_policy.h>
#include <thrust/transform_reduce.h>

#include <heddle/primitives/find_best_order.hpp>

#include "datasets/random.hpp"
#include "support/backends.hpp"

namespace heddle::test {
namespace {

template <class Order>
std::vector<int> items_of(const Order& order) {
  std::vector<int> items;
  for (const int item : order) items.push_back(item);
  std::vector<int> visited;
  order.for_each([&](int item) { visited.push_back(item); });
  return visited == items ? items : std::vector{-1};
}

std::vector<int> order_by_division(int count, std::uint64_t index) {
  std::vector<int> unused(count);
  std::iota(unused.begin(), unused.end(), 0);
  std::vector<int> order;
  for (int left = count; left > 0; --left) {
    const auto place = unused.begin() + static_cast<std::ptrdiff_t>(index / factorial(left - 1) % left);
    order.push_back(*place);
    unused.erase(place);
  }
  return order;
}

/// A digit is most at risk where the lower ones roll over.
template <int Most>
void check_round_trips() {
  for (int count = 0; count <= Most; ++count) {
    const permutations<Most> all(count);
    for (std::uint64_t draw = 0; draw < 300; ++draw) {
      const std::uint64_t unit = factorial(static_cast<int>(draw % (count + 1)));
      const std::uint64_t rolled = datasets::random_bits(count, draw) % all.size() / unit * unit;
      for (const std::uint64_t index : {rolled, rolled + unit - 1}) {
        const std::vector<int> order = items_of(all(index));
        if (order != order_by_division(count, index) || all.index_of(order) != index)
          FAIL(count << " items, index " << index);
      }
    }
    CHECK(all.index_of(all(all.size() - 1)) == factorial(count) - 1);
  }
}

struct scrambled_cost {
  HEDDLE_HOST_DEVICE int operator()(int from, int to) const {
    return static_cast<int>(datasets::random_bits(from, to) % 40) - 9;
  }
};

/// No sum of edges: each item's cost depends on its place.
struct weighted_places {
  HEDDLE_HOST_DEVICE std::uint64_t operator()(const permutation<>& order) const {
    std::uint64_t sum = 0;
    int place = 0;
    for (const int item : order) sum += datasets::random_bits(place++, item) >> 40;
    return sum;
  }
};

}  // namespace

TEST_CASE("permutations come in lexicographic order, and go back to their index", "[primitives]") {
  std::vector<int> order{0, 1, 2, 3, 4, 5};
  for (const permutation<> next : permutations(6)) {
    REQUIRE(items_of(next) == order);
    std::ranges::next_permutation(order);
  }
  check_round_trips<12>();
  check_round_trips<16>();
  check_round_trips<20>();

  for (const std::vector<int>& bad : {std::vector{0, 0, 1}, {0, 1, 3}, {0, 1}, {0, 1, 2, 3}})
    CHECK(permutations(3).index_of(bad) == 6);
  CHECK_THROWS_SAYING(permutations(21), argument_error, "from 0 to 20 items, not 21");
}

TEMPLATE_TEST_CASE("transform_reduce takes any cost over any range of orders", "[primitives]", on_cpu, on_cuda) {
  [[maybe_unused]] const context ctx = TestType::make();
  const permutations all(20);
  const std::uint64_t first = factorial(20) / 3 - 2000;
  std::vector<int> order = order_by_division(20, first);
  std::uint64_t expected = 0;
  for (int i = 0; i < 5000; ++i, std::ranges::next_permutation(order)) {
    for (int place = 0; place < 20; ++place) expected += datasets::random_bits(place, order[place]) >> 40;
  }
  const auto sum = [&](auto policy) {
    return thrust::transform_reduce(policy, all.begin() + first, all.begin() + first + 5000, weighted_places(),
                                    std::uint64_t{0}, cuda::std::plus<>());
  };
#ifdef __CUDACC__
  CHECK((ctx.backend() == backend::cuda ? sum(thrust::device) : sum(thrust::seq)) == expected);
#else
  CHECK(sum(thrust::seq) == expected);
#endif
}

TEMPLATE_TEST_CASE("the search finds the first best order in any range of heads", "[primitives][racecheck]", on_cpu,
                   on_cuda) {
  const context ctx = TestType::make();
  buffer<scored_order<int>> result(ctx, 1);
  for (const int items : {0, 1, 5, 6, 7, 9, 17, 20}) {
    const std::uint64_t first = head_count(items) * 2 / 3;
    const std::uint64_t last = std::min(first + (items == 20 ? 300 : 70), head_count(items));
    const std::uint64_t tails = factorial(items) / head_count(items);
    std::vector<int> order = order_by_division(items, first * tails);
    auto expected = scored_order<int>::none();
    for (std::uint64_t index = first * tails; index < last * tails; ++index, std::ranges::next_permutation(order)) {
      int cost = 0;
      for (int i = 0; i <= items && items > 0; ++i)
        cost += scrambled_cost()(i == 0 ? items : order[i - 1], i == items ? items : order[i]);
      if (cost < expected.cost) expected = {cost, index};
    }

    for (const best_by method : {best_by::reduction, best_by::atomic_minimum}) {
      CAPTURE(items, method);
      const auto search = [&](std::uint64_t to) {
        with_executor(ctx, [&](const auto& exec) {
          find_best_order(exec, items, scrambled_cost(), result.data(), {first, to, method});
        });
        return result.read(0);
      };
      CHECK(search(last).cost == expected.cost);
      CHECK(search(last).index == expected.index);
      CHECK(search(first).index == UINT64_MAX);
    }
  }
}

}  // namespace heddle::test
