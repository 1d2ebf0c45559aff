#include "tsp/reference.hpp"

namespace heddle::test {
namespace {

template <class T>
void check_random_batch(const context& ctx, std::mt19937_64& random, std::size_t count, std::size_t capacity) {
  const tsp_options ends = random_ends(random, 2);
  std::vector<T> padded(count * capacity * capacity, std::numeric_limits<T>::lowest());
  std::vector<std::int32_t> host_sizes(count);
  std::vector<plain_instance> plain;
  for (std::size_t i = 0; i < count; ++i) {
    const std::size_t cities = i == 0 ? capacity : 2 + random() % (capacity - 1);
    const auto distances = random_distances<T>(random, cities);
    for (std::size_t row = 0; row < cities; ++row)
      std::copy_n(&distances[row * cities], cities, &padded[(i * capacity + row) * capacity]);
    host_sizes[i] = static_cast<std::int32_t>(cities);
    plain.push_back({cities, {distances.begin(), distances.end()}});
  }
  const buffer stored(ctx, padded);
  const buffer sizes(ctx, host_sizes);
  auto orders = buffer<std::int32_t>::zeros(ctx, count * capacity);
  auto summaries = poisoned<tour_summary>(ctx, count);
  solve_tsp_batch(ctx, cuda::std::mdspan(stored.data(), count, capacity, capacity), orders, summaries,
                  {ends.open, ends.start, ends.end, sizes});

  const auto all_orders = orders.to_vector();
  const auto all_summaries = summaries.to_vector();
  for (std::size_t i = 0; i < count; ++i) {
    CAPTURE(name(element_type_of<T>), capacity, i, plain[i].cities);
    const auto row = as_span(all_orders).subspan(i * capacity, capacity);
    const auto padding = std::ranges::find(row, -1);
    CHECK(std::count(padding, row.end(), -1) == row.end() - padding);
    plain[i].check({all_summaries[i].status, all_summaries[i].length, {row.begin(), padding}}, ends,
                   plain[i].shortest(ends));
  }
}

}  // namespace

TEMPLATE_TEST_CASE("a batch of mixed sizes gets each instance's shortest tour", "[tsp]", on_cpu, on_cuda,
                   on_cuda_48kb) {
  const context ctx = TestType::make();
  std::mt19937_64 random(2);
  for (const std::size_t capacity : {2, 5, 9, 12, 14}) {
    const std::size_t count = capacity == 5 ? 700 : 9;
    check_random_batch<float>(ctx, random, count, capacity);
    check_random_batch<double>(ctx, random, count, capacity);
    check_random_batch<std::int32_t>(ctx, random, count, capacity);
  }
}

TEST_CASE("a batch takes instances up to its limit - on_cuda", "[tsp][heavy]") {
  std::mt19937_64 random(3);
  check_random_batch<std::int32_t>(on_cuda::make(), random, 3, max_batch_cities);
}

TEMPLATE_TEST_CASE("each instance of a batch has its own status", "[tsp][racecheck]", on_cpu, on_cuda) {
  const context ctx = TestType::make();
  constexpr double none = INFINITY;
  const buffer distances(ctx, std::vector<double>{0, 1, 2.5, 0, 0, none, 1, 0, 0, NAN, 1, 0, 0, 1e308, 1, 0,
                                                  0, 1, 1,   0, 0, 1,    1, 0, 0, 1,   1, 0, 0, 1,     1, 0});
  const buffer sizes(ctx, std::vector{2, 2, 2, 2, 3, -1, 1, 0});
  buffer<std::int32_t> orders(ctx, 16);
  buffer<tour_summary> summaries(ctx, 8);
  const cuda::std::mdspan batch(distances.data(), 8, 2, 2);
  solve_tsp_batch(ctx, batch, orders, summaries, {.sizes = sizes});

  using enum tour_status;
  std::vector<tour_status> statuses;
  for (const tour_summary& summary : summaries.to_vector()) statuses.push_back(summary.status);
  CHECK(statuses == std::vector{solved, no_tour, invalid, overflow, invalid, invalid, solved, solved});
  CHECK(summaries.read(0).length == 3.5);
  CHECK(orders.to_vector() == std::vector{0, 1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, 0, -1, -1, -1});

  solve_tsp_batch(ctx, batch, orders, summaries, {.start = 1, .sizes = sizes});
  CHECK(summaries.read(6).status == invalid);
  CHECK_THROWS_SAYING(solve_tsp_batch(ctx, batch, as_span(orders).first(3), summaries), argument_error, "not 8 x 2");
  CHECK_THROWS_SAYING(solve_tsp_batch(ctx, batch, orders, summaries, {.sizes = as_span(orders).first(8)}),
                      argument_error, "overlap");
  CHECK_THROWS_SAYING(solve_tsp_batch(ctx, coordinates(as_matrix(distances, 32, 1)), orders, summaries), argument_error,
                      "the limit is 20");
}

TEST_CASE("a captured batch of coordinates solves what they hold at each replay - on_cuda", "[tsp][racecheck]") {
  const context ctx = on_cuda::make();
  buffer<float> points(ctx, 12);
  buffer<std::int32_t> orders(ctx, 6);
  buffer<tour_summary> summaries(ctx, 1);
  with_graph(
      [&](const context& captured) {
        solve_tsp_batch(captured, coordinates(as_matrix(points, 6, 2)), orders, summaries);
      },
      [&](const auto& replay) {
        for (const float side : {1.0F, 2.5F}) {
          points.copy_from(std::vector<float>{0, 0, 2 * side, side, side, 0, 0, side, 2 * side, 0, side, side});
          replay();
          CHECK(summaries.read(0).length == 6 * side);
        }
      });
}

}  // namespace heddle::test
