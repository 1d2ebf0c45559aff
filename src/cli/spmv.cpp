#include "cli/spmv.hpp"

#include <cmath>
#include <limits>
#include <optional>
#include <utility>

#include <heddle/spmv.hpp>

#include "io/formats.hpp"
#include "io/matrix_market.hpp"

namespace heddle::cli {
namespace {

using complex = cuda::std::complex<double>;

/// Reals, or pairs of them if complex.
struct dense_vector {
  std::vector<double> parts;
  bool is_complex = false;
};

void make_complex(std::vector<double>& parts) {
  std::vector<double> pairs(2 * parts.size());
  for (std::size_t i = 0; i < parts.size(); ++i) pairs[2 * i] = parts[i];
  parts = std::move(pairs);
}

dense_vector read_x(const std::string& file, std::size_t size, bool matrix_is_complex) {
  if (file.empty()) return {std::vector<double>(size, 1)};
  const io::array data = io::read_array(file);
  const bool is_complex = data.type.kind == number_kind::complex;
  if (matrix_is_complex && !is_complex && data.shape == io::shape{size, 2}) {
    return {io::to_doubles(data.elements()), true};
  }
  if (data.elements().size() != size || std::ranges::count_if(data.shape, [](auto extent) { return extent > 1; }) > 1) {
    throw io::file_error(file, "its shape is ", io::to_string(data.shape), ", but the product needs a vector of ",
                         size);
  }
  return {io::to_doubles(data.elements()), is_complex};
}

template <class T>
buffer<T> upload(const context& ctx, const std::vector<double>& parts) {
  buffer<T> stored(ctx, parts.size() * sizeof(double) / sizeof(T));
  ctx.copy_bytes(stored.data(), parts.data(), stored.size_bytes());
  ctx.synchronize();
  return stored;
}

/// The most by which two orders of summation can differ: a rounding for each term, of the sum of their magnitudes.
std::vector<double> tolerances(const io::coordinate_matrix& matrix, const dense_vector& x, bool transpose) {
  const std::size_t parts = matrix.is_complex ? 2 : 1;
  const auto magnitude = [parts](const std::vector<double>& values, std::size_t i) {
    return std::hypot(values[parts * i], parts == 2 ? values[2 * i + 1] : 0);
  };
  std::vector<double> sums((transpose ? matrix.columns : matrix.rows) * parts);
  std::vector<double> terms(sums.size(), 2);
  for (std::size_t i = 0; i < matrix.row_indices.size(); ++i) {
    std::size_t place = matrix.row_indices[i];
    std::size_t factor = matrix.column_indices[i];
    if (transpose) std::swap(place, factor);
    for (std::size_t part = parts * place; part < parts * (place + 1); ++part) {
      sums[part] += magnitude(matrix.values, i) * magnitude(x.parts, factor);
      ++terms[part];
    }
  }
  for (std::size_t i = 0; i < sums.size(); ++i) sums[i] *= terms[i] * std::numeric_limits<double>::epsilon();
  return sums;
}

void describe_result(report& summary, const dense_vector& y) {
  std::array<long double, 2> sum{};
  long double squares = 0;
  for (std::size_t i = 0; i < y.parts.size(); ++i) {
    sum[y.is_complex ? i % 2 : 0] += y.parts[i];
    squares += static_cast<long double>(y.parts[i]) * y.parts[i];
  }
  summary.add("sum", static_cast<double>(sum[0]));
  if (y.is_complex) summary.add("sum_imaginary", static_cast<double>(sum[1]));
  summary.add("norm", static_cast<double>(std::sqrt(squares)));
}

template <class T, class Offset>
void multiply(const spmv_arguments& arguments, const io::coordinate_matrix& listed, const dense_vector& host_x,
              bool transpose, std::ostream& out) {
  const common_options& common = arguments.common;
  // Converting to CSR is a sort, which repays a GPU once the file has some tens of millions of entries.
  const context ctx = common.make_context(listed.row_indices.size() > 20'000'000);
  const auto stored = to_csr<Offset>(ctx, as_coo(listed.rows, listed.columns, buffer(ctx, listed.row_indices),
                                                 buffer(ctx, listed.column_indices), upload<T>(ctx, listed.values)));
  const csr_view<T, Offset> matrix = stored.view();
  check_csr(ctx, matrix);
  const buffer<T> x = upload<T>(ctx, host_x.parts);
  buffer<double> y_parts(ctx, (transpose ? matrix.columns : matrix.rows) * (real<T> ? 1 : 2));
  const span<T> y(reinterpret_cast<T*>(y_parts.data()), y_parts.size_bytes() / sizeof(T));
  const auto product = [&](spmv_strategy strategy) {
    spmv(ctx, matrix, x, y, {.transpose = transpose, .strategy = strategy});
  };

  product(common.strategy_as<spmv_strategy>());
  const dense_vector result{y_parts.to_vector(), !real<T>};
  report summary(common, ctx);
  summary.add("rows", y.size());
  summary.add("columns", x.size());
  summary.add("nonzeros", matrix.values.size());
  describe_result(summary, result);

  if (common.compare) {
    auto all = contenders_for<spmv_strategy>(product);
    std::optional<spmv_plan<double>> plan;
    if constexpr (real<T>) {
      all.push_back(
          {"plan", [&] { spmv(ctx, plan ? *plan : plan.emplace(ctx, matrix, plan_options{transpose}), x, y); }});
    }
    const referee judge = close_to(ctx, as_span(y_parts), result.parts, tolerances(listed, host_x, transpose));
    summary.add_comparison(
        compare(ctx, all, judge),
        name(choose_spmv_strategy(ctx.hardware(), transpose ? entry_order::scattered : entry_order::by_row,
                                  matrix.values.size(), y.size(), sizeof(T))));
  }
  if (!common.output.empty() && summary.is_sound()) {
    const element_type type{real<T> ? number_kind::floating_point : number_kind::complex, sizeof(T)};
    io::write_array(common.output, {{result.parts.data(), y.size(), type}, {y.size()}});
  }
  summary.print(out);
}

}  // namespace

void run_spmv(const spmv_arguments& arguments, const console& streams) {
  if (!arguments.common.output.empty()) io::require_writable(arguments.common.output, 1);
  arguments.common.protect({arguments.matrix, arguments.x});

  io::coordinate_matrix matrix = io::read_matrix_market(arguments.matrix);
  dense_vector x = read_x(arguments.x, arguments.transpose ? matrix.rows : matrix.columns, matrix.is_complex);
  if (matrix.is_complex && !std::exchange(x.is_complex, true)) make_complex(x.parts);
  if (x.is_complex && !std::exchange(matrix.is_complex, true)) make_complex(matrix.values);

  if (matrix.is_complex) {
    // There is no transposed complex product, so the matrix itself is turned.
    if (arguments.transpose) {
      std::swap(matrix.rows, matrix.columns);
      std::swap(matrix.row_indices, matrix.column_indices);
    }
    multiply<complex, std::int64_t>(arguments, matrix, x, false, streams.out);
  } else if (matrix.row_indices.size() > INT32_MAX) {
    multiply<double, std::int64_t>(arguments, matrix, x, arguments.transpose, streams.out);
  } else {
    multiply<double, std::int32_t>(arguments, matrix, x, arguments.transpose, streams.out);
  }
}

}  // namespace heddle::cli
