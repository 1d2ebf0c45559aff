// The matrices that the SpMV targets are set on, and one of them made ready to multiply.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include <heddle/compare.hpp>
#include <heddle/spmv.hpp>

#include "datasets/sparse.hpp"
#include "harness.hpp"

namespace heddle::bench {

struct corpus_matrix {
  std::string name;
  std::string family;  ///< "small" for the small ones, and "real" for files.
  std::function<datasets::sparse_pattern()> make;

  bool is_large() const { return family != "small" && family != "real"; }
};

/// Each family with 3 x 10^7 entries and with 10^5, and the patterns of the files in HEDDLE_TEST_DATA/matrices.
std::vector<corpus_matrix> corpus();

struct made_pattern : datasets::sparse_pattern {
  explicit made_pattern(const corpus_matrix& source) : sparse_pattern(source.make()) {}
};

template <class T>
class spmv_job {
 public:
  spmv_job(const context& on, const datasets::sparse_pattern& host, std::size_t distinct_values)
      : ctx(on),
        pattern(host),
        values(datasets::make_values<T>(host.entries(), 1, distinct_values)),
        matrix{host.rows, host.columns, {ctx, host.offsets}, {ctx, host.indices}, {ctx, values}} {}

  /// The vectors of A x, or of its transpose, and the judge of y.
  struct operands {
    buffer<T> x;
    buffer<T> y;
    referee judge;
  };

  operands& vectors(bool transpose = false) {
    std::optional<operands>& held = transpose ? transposed_ : plain_;
    if (!held) {
      const auto x = datasets::make_values<T>(transpose ? pattern.rows : pattern.columns, 2);
      const auto expected = datasets::plain_product<T>(
          as_csr(pattern.rows, pattern.columns, pattern.offsets, pattern.indices, values), x, transpose);
      held.emplace(operands{{ctx, x}, {ctx, expected.y.size()}, {}});
      held->judge = close_to(ctx, as_span(held->y), expected.y, expected.tolerance);
    }
    return *held;
  }

  coo_view<T> coordinates() {
    if (!row_indices_) row_indices_.emplace(ctx, pattern.row_indices());
    return as_coo(pattern.rows, pattern.columns, *row_indices_, matrix.column_indices, matrix.values);
  }

  /// `run` takes x and y.
  template <class Run>
  double time(Run run, bool transpose = false) {
    operands& used = vectors(transpose);
    return checked_time(ctx, [&] { run(used.x, used.y); }, used.judge);
  }

  double time_csr(spmv_strategy strategy, bool transpose = false) {
    return time(
        [&](auto& x, auto& y) { spmv(ctx, matrix.view(), x, y, {.transpose = transpose, .strategy = strategy}); },
        transpose);
  }

  context ctx;
  const datasets::sparse_pattern& pattern;
  std::vector<T> values;
  csr_matrix<T> matrix;

 private:
  std::optional<operands> plain_;
  std::optional<operands> transposed_;
  std::optional<buffer<std::int32_t>> row_indices_;
};

/// Adds benchmarks under one prefix, all on the same job.
template <class T>
struct spmv_benchmarks {
  corpus_matrix source;
  backend on;
  std::size_t distinct_values = 0;

  std::string prefix() const {
    return std::string(on == backend::cpu ? "spmv_cpu/" : "spmv/") + source.name + "/" + name(element_type_of<T>) +
           (distinct_values == 0 ? "/" : "/few/");
  }

  /// Returns the benchmark's name.
  std::string add(const std::string& entrant, std::function<double(spmv_job<T>&)> measure) const {
    bench::add(prefix() + entrant, [self = *this, measure = std::move(measure)] {
      const auto& pattern = fixture<made_pattern, 1>(self.source.name, self.source);
      const context ctx = self.on == backend::cpu ? context::cpu() : context::cuda();
      return measure(fixture<spmv_job<T>>(self.prefix(), ctx, pattern, self.distinct_values));
    });
    return prefix() + entrant;
  }
};

}  // namespace heddle::bench
