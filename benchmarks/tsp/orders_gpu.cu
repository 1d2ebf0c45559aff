// Scoring every order of an open path, in float: the primitives, and the version that divides.
#include <cstdint>

#include <cub/device/device_reduce.cuh>
#include <thrust/iterator/counting_iterator.h>

#include <heddle/primitives/find_best_order.hpp>

#include "tsp/tour_job.hpp"

namespace heddle::bench {
namespace {

using scored = scored_order<float>;

struct open_path {
  const float* distances;
  int cities;

  __device__ float operator()(int from, int to) const {
    return from == cities || to == cities ? 0 : distances[from * cities + to];
  }
};

struct score_by_multiplying {
  open_path path;

  template <class Order>
  __device__ scored operator()(Order order) const {
    float length = 0;
    int last = *order;
    (++order).for_each([&](int city) {
      length += path.distances[last * path.cities + city];
      last = city;
    });
    return {length, order.index()};
  }
};

/// The baseline takes each digit with a division, in a loop.
template <class Index>
struct score_by_dividing {
  open_path path;

  __device__ scored operator()(Index index) const {
    heddle::detail::unused_items<16> unused;
    Index rest = index;
    const auto take = [&](int left) {
      const auto place = static_cast<int>(rest % left);
      const int city = unused[place];
      rest /= left;
      unused.erase(place);
      return city;
    };
    float length = 0;
    int last = take(path.cities);
    for (int left = path.cities - 1; left > 0; --left) {
      const int city = take(left);
      length += path.distances[last * path.cities + city];
      last = city;
    }
    return {length, index};
  }
};

template <class Search>
double time_search(tour_job& job, Search search) {
  buffer<scored> best(job.ctx, 1);
  const cuda_executor exec(job.ctx);
  const open_path path{job.distances.data(), static_cast<int>(job.cities)};
  return job.time([&] { search(exec, path, best.data()); }, [&] { return best.read(0).cost; }, stopwatch::device);
}

template <class Score, class Orders>
double time_transform_reduce(tour_job& job, Orders orders) {
  return time_search(job, [&](const cuda_executor& exec, open_path path, scored* best) {
    exec.run_cub([&](void* scratch, std::size_t& bytes) {
      return cub::DeviceReduce::TransformReduce(scratch, bytes, orders, best, factorial(path.cities), lesser(),
                                                Score{path}, scored::none());
    });
  });
}

std::string add_size(int cities) {
  const std::string input = "tsp/orders" + cities_label(cities);
  const auto job = [=]() -> auto& { return fixture<tour_job>(input, context::cuda(), cities); };
  add(input + "solve_tsp/held_karp", [=] { return job().time({.open = true, .strategy = tsp_strategy::held_karp}); });
  add(input + "solve_tsp/exhaustive", [=] { return job().time({.open = true, .strategy = tsp_strategy::exhaustive}); });
  for (const best_by method : {best_by::reduction, best_by::atomic_minimum}) {
    add(input + (method == best_by::reduction ? "find_best_order" : "find_best_order/atomic"), [=] {
      return time_search(job(), [=](const cuda_executor& exec, open_path path, scored* best) {
        find_best_order(exec, cities, path, best, {.best_by = method});
      });
    });
  }
  if (cities > 13) return input;

  using thrust::counting_iterator;
  add(input + "solve_tsp/transform_reduce",
      [=] { return job().time({.open = true, .strategy = tsp_strategy::transform_reduce}); });
  add(input + "multiplying/64-bit",
      [=] { return time_transform_reduce<score_by_multiplying>(job(), permutations<16>(cities).begin()); });
  add(input + "multiplying/64-bit/20-items",
      [=] { return time_transform_reduce<score_by_multiplying>(job(), permutations<20>(cities).begin()); });
  add(input + "dividing/64-bit", [=] {
    return time_transform_reduce<score_by_dividing<std::uint64_t>>(job(), counting_iterator<std::uint64_t>(0));
  });
  if (cities > 12) return input;
  add(input + "multiplying/32-bit",
      [=] { return time_transform_reduce<score_by_multiplying>(job(), permutations<12>(cities).begin()); });
  add(input + "dividing/32-bit", [=] {
    return time_transform_reduce<score_by_dividing<std::uint32_t>>(job(), counting_iterator<std::uint32_t>(0));
  });
  return input;
}

double microseconds_at(double orders_per_second, int cities) {
  return 1e6 * static_cast<double>(factorial(cities)) / orders_per_second;
}

const suite orders_gpu(suite::needs::gpu, [] {
  add_size(8);
  const std::string eleven = add_size(11);
  const std::string twelve = add_size(12);
  const std::string thirteen = add_size(13);
  const std::string fifteen = add_size(15);
  add_time_limit("11 cities exhaustively", 25, {eleven + "find_best_order"});
  add_time_limit("15 cities exhaustively, at 5.5e12 orders a second", microseconds_at(5.5e12, 15),
                 {fifteen + "solve_tsp/exhaustive"});
  add_time_limit("11 cities by the plain composition, at 6e10 a second", microseconds_at(6e10, 11),
                 {eleven + "solve_tsp/transform_reduce"});
  add_time_limit("13 cities by the plain composition, at 6e10 a second", microseconds_at(6e10, 13),
                 {thirteen + "solve_tsp/transform_reduce"});
  add_target("the plain composition against dividing a 64-bit index", 2,
             {{eleven + "solve_tsp/transform_reduce", {eleven + "dividing/64-bit"}},
              {thirteen + "solve_tsp/transform_reduce", {thirteen + "dividing/64-bit"}}});
  add_target("multiplying against dividing, both on a 32-bit index", 0,
             {{twelve + "multiplying/32-bit", {twelve + "dividing/32-bit"}}});
});

}  // namespace
}  // namespace heddle::bench
