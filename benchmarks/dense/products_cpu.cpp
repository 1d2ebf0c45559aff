// Dense products on the CPU, beside Eigen. Its mat-vec has no threads, so each thread gives it a share of the rows.
#include <set>

#include <Eigen/Core>
#include <fmt/format.h>

#include <heddle/dense.hpp>
#include <heddle/primitives/cpu/executor.hpp>

#include "datasets/dense.hpp"
#include "harness.hpp"

namespace heddle::bench {
namespace {

/// B and C are row-major.
template <class T, int Order>
struct host_job {
  host_job(const context& on, std::size_t m, std::size_t k, std::size_t n)
      : ctx(on),
        a_elements(datasets::make_elements<T>(m * k, 1)),
        b_elements(datasets::make_elements<T>(k * n, 2)),
        c_elements(m * n),
        a(Order == Eigen::RowMajor ? row_major(a_elements, m, k) : column_major(a_elements, m, k)),
        b(row_major(b_elements, k, n)),
        expected(datasets::plain_product<T>(a, b)) {}

  double time(const std::function<void()>& run) {
    return checked_time(ctx, run, {[&] { std::ranges::fill(c_elements, 77); }, [&] { return c_elements == expected; }});
  }

  /// Calls `multiply(A's rows, the first of them)` on each thread.
  template <class Multiply>
  double time_eigen(Multiply multiply) {
    const Eigen::Map<Eigen::Matrix<T, Eigen::Dynamic, Eigen::Dynamic, Order>> whole(a.data, a.rows, a.columns);
    Eigen::setNbThreads(1);
    return time([&] {
#pragma omp parallel for num_threads(ctx.hardware().processors)
      for (int part = 0; part < ctx.hardware().processors; ++part) {
        const auto share = heddle::detail::even_share(a.rows, part, ctx.hardware().processors);
        multiply(whole.middleRows(share.first, share.size), share.first);
      }
    });
  }

  context ctx;
  std::vector<T> a_elements;
  std::vector<T> b_elements;
  std::vector<T> c_elements;
  strided_matrix<T> a;
  strided_matrix<T> b;
  std::vector<T> expected;
};

template <int Order>
speedup add_matvec(int threads, std::size_t rows, std::size_t columns) {
  const std::string input = fmt::format("matvec_cpu/threads:{}/{}x{}/{}-major/", threads, rows, columns,
                                        Order == Eigen::RowMajor ? "row" : "column");
  const auto job = [=]() -> auto& {
    return fixture<host_job<float, Order>>(input, context::cpu({threads}), rows, columns, 1);
  };
  add(input + "automatic", [=] {
    auto& own = job();
    return own.time([&] { matvec(own.ctx, own.a, own.b_elements, own.c_elements); });
  });
  add(input + "eigen", [=] {
    using vector = Eigen::Map<Eigen::VectorXf>;
    auto& own = job();
    return own.time_eigen([&](const auto& part, std::size_t first) {
      vector(&own.c_elements[first], part.rows()).noalias() = part * vector(own.b.data, part.cols());
    });
  });
  return {input + "automatic", {input + "eigen"}};
}

speedup add_integer_job(int threads, std::size_t m, std::size_t k, std::size_t n) {
  const std::string input = fmt::format("matmul_cpu/threads:{}/{}x{}x{}/", threads, m, k, n);
  const auto job = [=]() -> auto& {
    return fixture<host_job<int, Eigen::RowMajor>>(input, context::cpu({threads}), m, k, n);
  };
  add(input + "automatic", [=] {
    auto& own = job();
    return own.time([&] { matmul(own.ctx, own.a, own.b, as_matrix(own.c_elements, m, n)); });
  });
  add(input + "eigen", [=] {
    using matrix = Eigen::Map<Eigen::Matrix<int, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>>;
    auto& own = job();
    return own.time_eigen([&](const auto& part, std::size_t first) {
      matrix(&own.c_elements[first * n], part.rows(), n).noalias() = part * matrix(own.b.data, k, n);
    });
  });
  return {input + "automatic", {input + "eigen"}};
}

const suite products_cpu(suite::needs::nothing, [] {
  for (const int threads : std::set{1, context::cpu().hardware().processors}) {
    std::vector<speedup> ratios;
    for (const auto& [rows, columns] :
         {std::pair(100'000, 8), {100'000, 10}, {1'000'003, 3}, {200'003, 31}, {2003, 2003}, {32, 200'003}}) {
      ratios.insert(ratios.end(), {add_matvec<Eigen::RowMajor>(threads, rows, columns),
                                   add_matvec<Eigen::ColMajor>(threads, rows, columns)});
    }
    const std::string where = context::cpu({threads}).description();
    add_target(where + ", mat-vec: against Eigen", 1, ratios);
    add_target(where + ", int32 mat-mul: against Eigen", 1,
               {add_integer_job(threads, 2000, 100, 100), add_integer_job(threads, 521, 521, 521)});
  }
});

}  // namespace
}  // namespace heddle::bench
