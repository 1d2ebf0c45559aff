// Held-Karp on closed tours, beside the textbook kernel: the whole table, and a launch for each size of set.
#include <cstdint>

#include <heddle/primitives/executor.hpp>

#include "tsp/tour_job.hpp"

namespace heddle::bench {
namespace {

/// The last city is home. `paths[set][last]` is the shortest way from there through the set.
struct textbook_layer {
  const float* distances;
  int others;
  int size;
  float* paths;

  __device__ float shortest_to(int city, std::uint32_t through) const {
    float best = through == 0 ? distances[others * (others + 1) + city] : INFINITY;
    for (std::uint32_t left = through; left != 0; left &= left - 1) {
      const int last = __ffs(static_cast<int>(left)) - 1;
      best = fminf(best, paths[std::size_t{through} * others + last] + distances[last * (others + 1) + city]);
    }
    return best;
  }

  __device__ void operator()(std::size_t index) const {
    const auto set = static_cast<std::uint32_t>(index);
    if (__popc(set) != size) return;
    for (std::uint32_t left = set; left != 0; left &= left - 1) {
      const int last = __ffs(static_cast<int>(left)) - 1;
      paths[index * others + last] = shortest_to(last, set ^ 1U << last);
    }
    if (size == others) paths[0] = shortest_to(others, set);
  }
};

__global__ void layer_kernel(textbook_layer layer) {
  layer(std::size_t{blockIdx.x} * blockDim.x + threadIdx.x);
}

/// It finds only the length, and its table is allocated beforehand.
double time_textbook(tour_job& job) {
  const auto others = static_cast<int>(job.cities - 1);
  buffer<float> paths(job.ctx, (std::size_t{1} << others) * others);
  const cuda_executor exec(job.ctx);
  const auto run = [&] {
    for (int size = 1; size <= others; ++size) {
      exec.launch(layer_kernel, {(1U << others) / 256, 256},
                  textbook_layer{job.distances.data(), others, size, paths.data()});
    }
  };
  return job.time(run, [&] { return paths.read(0); }, stopwatch::device);
}

const suite held_karp(suite::needs::gpu, [] {
  std::vector<speedup> ratios;
  for (const auto& [cities, skew] :
       {std::pair(17, 0), {22, 0}, {22, 100}, {25, 0}, {26, 0}, {29, 0}, {29, 100}, {30, 100}, {32, 0}}) {
    const std::string input =
        (skew == 0 ? "tsp/held_karp/symmetric" : "tsp/held_karp/asymmetric") + cities_label(cities);
    const auto job = [=, cities = cities, skew = skew]() -> auto& {
      return fixture<tour_job>(input, context::cuda(), cities, skew);
    };
    if (cities <= 29) add(input + "textbook", [=] { return time_textbook(job()); });
    add(input + "solve_tsp", [=] { return job().time({}); });
    if (cities >= 22 && cities <= 29) ratios.push_back({input + "solve_tsp", {input + "textbook"}});
  }
  add_target("Held-Karp from 22 cities, by wall clock: against the textbook kernel", 5, ratios);
  add_time_limit("29 symmetric cities", 40'000, {"tsp/held_karp/symmetric" + cities_label(29) + "solve_tsp"});
});

}  // namespace
}  // namespace heddle::bench
