// SpMV on the CPU beside Eigen on the same threads, and the speed of the Matrix Market reader.
#include <filesystem>

#include <Eigen/SparseCore>
#include <fmt/format.h>
#include <unistd.h>

#include "io/matrix_market.hpp"
#include "spmv/corpus.hpp"

namespace heddle::bench {
namespace {

template <class T>
double time_eigen(spmv_job<T>& job, bool transpose) {
  using vector = Eigen::Map<Eigen::VectorX<T>>;
  const csr_view<T> stored = job.matrix.view();
  const Eigen::Map<const Eigen::SparseMatrix<T, Eigen::RowMajor>> matrix(
      stored.rows, stored.columns, stored.values.size(), stored.row_offsets.data(), stored.column_indices.data(),
      stored.values.data());
  Eigen::setNbThreads(job.ctx.hardware().processors);
  return job.time(
      [&](auto& x, auto& y) {
        if (transpose) {
          vector(y.data(), y.size()).noalias() = matrix.transpose() * vector(x.data(), x.size());
        } else {
          vector(y.data(), y.size()).noalias() = matrix * vector(x.data(), x.size());
        }
      },
      transpose);
}

template <class T>
void add_product(const corpus_matrix& source, bool transpose, std::vector<speedup>& ratios) {
  const spmv_benchmarks<T> on{source, backend::cpu};
  const std::string mark = transpose ? "T_" : "";
  ratios.push_back(
      {on.add(mark + "automatic", [=](auto& job) { return job.time_csr(spmv_strategy::automatic, transpose); }),
       {on.add(mark + "eigen", [=](auto& job) { return time_eigen(job, transpose); })}});
}

/// Microseconds per megabyte.
double time_reader(bool with_values) {
  const auto pattern = datasets::make_pattern(datasets::matrix_kind::random, 3'000'000);
  const auto rows = pattern.row_indices();
  const auto values = datasets::make_values<double>(pattern.entries(), 1);
  const auto file = std::filesystem::temp_directory_path() / fmt::format("heddle-bench-{}.mtx", getpid());
  io::replace_file(file, [&](std::ostream& out) {
    out << fmt::format("%%MatrixMarket matrix coordinate {} general\n{} {} {}\n", with_values ? "real" : "pattern",
                       pattern.rows, pattern.columns, pattern.entries());
    for (std::size_t i = 0; i < rows.size(); ++i) {
      out << fmt::format("{} {}{}\n", rows[i] + 1, pattern.indices[i] + 1,
                         with_values ? fmt::format(" {}", values[i]) : "");
    }
  });
  const double megabytes = 1e-6 * static_cast<double>(std::filesystem::file_size(file));
  const double microseconds = median_microseconds(context::cpu(), [&] { io::read_matrix_market(file); }, {.runs = 3});
  std::filesystem::remove(file);
  return microseconds / megabytes;
}

const suite spmv_cpu(suite::needs::nothing, [] {
  std::vector<speedup> plain;
  std::vector<speedup> transposed;
  for (const corpus_matrix& source : corpus()) {
    // A few entries take less time than the clock resolves.
    if (source.family == "real" && source.make().entries() < 1000) continue;
    add_product<float>(source, false, plain);
    add_product<double>(source, false, plain);
    add_product<double>(source, true, transposed);
  }
  // A tenth is allowed for noise.
  add_target("CPU SpMV against Eigen, worst matrix", 0.9, plain);
  add_target("CPU SpMV against Eigen", 1, plain, summary::geometric_mean);
  add_target("CPU SpMV against Eigen, transposed, worst matrix", 0.9, transposed);

  add("matrix_market/per_MB/real", [] { return time_reader(true); });
  add("matrix_market/per_MB/pattern", [] { return time_reader(false); });
  add("matrix_market/per_MB/at_1_MB_per_s", [] { return 1e6; });
  for (const std::string field : {"real", "pattern"}) {
    add_target("Matrix Market reader, " + field + ", MB/s", 200,
               {{"matrix_market/per_MB/" + field, {"matrix_market/per_MB/at_1_MB_per_s"}}});
  }
});

}  // namespace
}  // namespace heddle::bench
