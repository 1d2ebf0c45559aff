// One call of each workload, so that all of the library has to link.
#include <iostream>
#include <vector>

#include <heddle/dense.hpp>
#include <heddle/histogram.hpp>
#include <heddle/spmv.hpp>
#include <heddle/tsp.hpp>

int main() try {
  const auto ctx = heddle::cuda_available() ? heddle::context::cuda() : heddle::context::cpu();
  const heddle::buffer values(ctx, std::vector<float>{0, 2, 3, 0});
  const heddle::buffer indices(ctx, std::vector{0, 1, 1, 1});
  const heddle::buffer offsets(ctx, std::vector{0, 2, 4});
  const heddle::buffer x(ctx, std::vector<float>{1, 10});
  heddle::buffer<unsigned> counts(ctx, 2);
  heddle::buffer<float> sparse_y(ctx, 2);
  heddle::buffer<float> dense_y(ctx, 2);

  heddle::bincount(ctx, indices, counts);
  heddle::spmv(ctx, heddle::as_csr(2, 2, offsets, indices, values), x, sparse_y);
  heddle::matvec(ctx, heddle::as_matrix(values, 2, 2), x, dense_y);
  const heddle::tour best = heddle::solve_tsp(ctx, heddle::as_matrix(values, 2, 2));

  const bool is_right = counts.read(1) == 3 && sparse_y.read(1) == 30 && dense_y.read(1) == 3 && best.length == 5;
  std::cout << ctx.description() << (is_right ? ": right\n" : ": WRONG\n");
  return is_right ? 0 : 1;
} catch (const std::exception& failure) {
  std::cerr << failure.what() << '\n';
  return 1;
}
