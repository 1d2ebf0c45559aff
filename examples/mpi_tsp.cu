// An exhaustive search for the shortest tour, with the orders shared out over MPI ranks.
#include <algorithm>
#include <cmath>
#include <iostream>
#include <random>
#include <vector>

#include <mpi.h>

#include <heddle/primitives/find_best_order.hpp>
#include <heddle/tsp.hpp>

namespace {

constexpr int cities = 11;
constexpr int stops = cities - 1;  // the last city is the depot, which `find_best_order` calls the outside

std::vector<int> road_lengths() {
  std::mt19937 random(1);
  std::vector<int> lengths(cities * cities);
  for (int& length : lengths) length = static_cast<int>(1 + random() % 1000);
  return lengths;
}

}  // namespace

int main(int argc, char** argv) try {
  MPI_Init(&argc, &argv);
  int rank = 0;
  int ranks = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);

  const auto ctx = heddle::cuda_available() ? heddle::context::cuda() : heddle::context::cpu();
  const heddle::buffer lengths(ctx, road_lengths());
  const auto roads = heddle::as_matrix(lengths, cities, cities);
  const std::uint64_t heads = heddle::head_count(stops);
  heddle::buffer<heddle::scored_order<int>> result(ctx, 1);
  heddle::with_executor(ctx, [&](const auto& exec) {
    heddle::find_best_order(exec, stops, roads, result.data(),
                            {.first_head = heads * rank / ranks, .last_head = heads * (rank + 1) / ranks});
  });

  // Equal lengths go by the order's index, so the winner does not depend on the number of ranks.
  const heddle::scored_order<int> own = result.read(0);
  std::vector<heddle::scored_order<int>> all(ranks);
  MPI_Allgather(&own, sizeof(own), MPI_BYTE, all.data(), sizeof(own), MPI_BYTE, MPI_COMM_WORLD);
  MPI_Finalize();

  if (rank != 0) return 0;
  const heddle::scored_order<int> best = *std::min_element(all.begin(), all.end());
  std::cout << ranks << " ranks found a tour of " << best.cost << ": " << stops;
  for (const int city : heddle::permutations<>(stops)(best.index)) std::cout << ' ' << city;
  std::cout << '\n';
  return best.cost == heddle::solve_tsp(ctx, roads, {.strategy = heddle::tsp_strategy::held_karp}).length ? 0 : 1;
} catch (const std::exception& failure) {
  std::cerr << failure.what() << '\n';
  return MPI_Abort(MPI_COMM_WORLD, 1);
}
