// A histogram of samples that are spread over MPI ranks. Counts are integers, so the sum is the same however they are
// spread. Each rank uses its current GPU, which CUDA_VISIBLE_DEVICES picks.
#include <cmath>
#include <iostream>
#include <vector>

#include <mpi.h>

#include <heddle/histogram.hpp>

namespace {

constexpr int total = 1'000'000;
constexpr int bins = 100;

/// Counts every `step`th sample from `first`: where a pendulum is at each tick.
std::vector<std::uint64_t> count(int first, int step) {
  std::vector<float> positions;
  for (int tick = first; tick < total; tick += step) positions.push_back(static_cast<float>(std::sin(tick)));

  const auto ctx = heddle::cuda_available() ? heddle::context::cuda() : heddle::context::cpu();
  const heddle::buffer samples(ctx, positions);
  heddle::buffer<std::uint64_t> counts(ctx, bins);
  heddle::histogram(ctx, {{samples, heddle::axis::regular(bins, -1, 1)}}, counts);
  return counts.to_vector();
}

}  // namespace

int main(int argc, char** argv) try {
  MPI_Init(&argc, &argv);
  int rank = 0;
  int ranks = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);

  std::vector<std::uint64_t> counts = count(rank, ranks);
  MPI_Allreduce(MPI_IN_PLACE, counts.data(), bins, MPI_UINT64_T, MPI_SUM, MPI_COMM_WORLD);
  MPI_Finalize();

  if (rank != 0) return 0;
  std::cout << ranks << " ranks saw it " << counts.front() << " times at the edge, and " << counts[bins / 2]
            << " in the middle\n";
  return counts == count(0, 1) ? 0 : 1;
} catch (const std::exception& failure) {
  std::cerr << failure.what() << '\n';
  return MPI_Abort(MPI_COMM_WORLD, 1);
}
