#include "cli/spmv.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <optional>
#include <utility>

#include <heddle/spmv.hpp>

#include "io/formats.hpp"
#include "io/matrix_market.hpp"
#include "io/output.hpp"

namespace heddle::cli {
namespace {

using complex = cuda::std::complex<double>;

/// Of float64 or complex128.
span<const double> parts_of(const io::array& data) {
  return io::parts_of(data.elements()).as<double>();
}

void make_complex(io::array& data) {
  if (data.type == io::complex_doubles) return;
  io::array pairs = io::make_array(io::complex_doubles, data.shape);
  std::ranges::copy(data.as<double>(), pairs.as<complex>().data());
  data = std::move(pairs);
}

io::array read_x(const std::string& file, std::size_t size, bool matrix_is_complex) {
  if (file.empty()) {
    io::array ones = io::make_array(element_type_of<double>, {size});
    std::ranges::fill(ones.as<double>(), 1);
    return ones;
  }
  io::array x = io::read_array(file);
  io::widen_to_double(x);
  if (matrix_is_complex && x.type != io::complex_doubles && x.shape == io::shape{size, 2}) {
    return {io::complex_doubles, {size}, std::move(x.bytes)};
  }
  if (x.elements().size() != size || std::ranges::count_if(x.shape, [](auto extent) { return extent > 1; }) > 1) {
    throw io::file_error(file, "its shape is ", io::to_string(x.shape), ", but the product needs a vector of ", size);
  }
  return x;
}

/// The most by which two orders of summation can differ: a rounding for each term, of the sum of their magnitudes.
std::vector<double> tolerances(const io::coordinate_matrix& matrix, const io::array& x, bool transpose) {
  const std::size_t parts = matrix.is_complex() ? 2 : 1;
  const auto magnitude = [parts](span<const double> values, std::size_t i) {
    return std::hypot(values[parts * i], parts == 2 ? values[2 * i + 1] : 0);
  };
  const span<const double> values = parts_of(matrix.values);
  const span<const double> factors = parts_of(x);
  std::vector<double> sums((transpose ? matrix.columns : matrix.rows) * parts);
  std::vector<double> terms(sums.size(), 2);
  for (std::size_t i = 0; i < matrix.entries(); ++i) {
    std::size_t place = matrix.row_indices[i];
    std::size_t factor = matrix.column_indices[i];
    if (transpose) std::swap(place, factor);
    for (std::size_t part = parts * place; part < parts * (place + 1); ++part) {
      sums[part] += magnitude(values, i) * magnitude(factors, factor);
      ++terms[part];
    }
  }
  for (std::size_t i = 0; i < sums.size(); ++i) sums[i] *= terms[i] * std::numeric_limits<double>::epsilon();
  return sums;
}

void describe(report& summary, any_span y, std::size_t columns, std::size_t nonzeros) {
  const bool is_complex = y.type() == io::complex_doubles;
  const span<const double> parts = io::parts_of(y).as<double>();
  long double real_sum = 0;
  long double imaginary_sum = 0;
  long double squares = 0;
  for (std::size_t i = 0; i < parts.size(); ++i) {
    (is_complex && i % 2 == 1 ? imaginary_sum : real_sum) += parts[i];
    squares += static_cast<long double>(parts[i]) * parts[i];
  }
  summary.add("rows", y.size());
  summary.add("columns", columns);
  summary.add("nonzeros", nonzeros);
  summary.add("sum", static_cast<double>(real_sum));
  if (is_complex) summary.add("sum_imaginary", static_cast<double>(imaginary_sum));
  summary.add("norm", static_cast<double>(std::sqrt(squares)));
}

template <class T>
coo_view<T> view_of(const io::coordinate_matrix& listed, any_span rows, any_span columns, any_span values) {
  return {listed.rows, listed.columns, rows.as<std::int32_t>(), columns.as<std::int32_t>(), values.as<T>()};
}

/// One product does not repay a conversion to CSR, which is a sort.
void multiply_as_listed(const common_options& common, const io::coordinate_matrix& listed, const io::array& x,
                        bool transpose, std::ostream& out) {
  const context ctx = context::cpu();
  io::array y = io::make_array(x.type, {transpose ? listed.columns : listed.rows});
  spmv(ctx, view_of<double>(listed, listed.row_indices, listed.column_indices, listed.values.elements()), parts_of(x),
       y.as<double>(), {.transpose = transpose});
  report summary(common, ctx);
  describe(summary, y.elements(), x.elements().size(), listed.count_positions());
  if (!common.output.empty()) io::write_array(common.output, {y.elements(), y.shape});
  summary.print(out);
}

template <class T, class Offset>
void multiply_as_csr(const common_options& common, const io::coordinate_matrix& listed, const io::array& host_x,
                     bool transpose, std::ostream& out) {
  // The sort repays a GPU once the file has some tens of millions of entries.
  const context ctx = common.make_context(listed.entries() > 20'000'000);
  const auto stored = to_csr<Offset>(ctx, view_of<T>(listed, staged_array(ctx, listed.row_indices).view(),
                                                     staged_array(ctx, listed.column_indices).view(),
                                                     staged_array(ctx, listed.values.elements()).view()));
  const csr_view<T, Offset> matrix = stored.view();
  const staged_array staged_x(ctx, host_x.elements());
  const span<const T> x = staged_x.as<T>();
  buffer<double> y_parts(ctx, (transpose ? matrix.columns : matrix.rows) * (real<T> ? 1 : 2));
  const span<T> y(reinterpret_cast<T*>(y_parts.data()), y_parts.size_bytes() / sizeof(T));
  const auto product = [&](spmv_strategy strategy) {
    spmv(ctx, matrix, x, y, {.transpose = transpose, .strategy = strategy});
  };

  product(common.strategy_as<spmv_strategy>());
  const fetched_array parts(common, ctx, y_parts);
  const any_span result(parts.view().data(), y.size(), host_x.type);
  report summary(common, ctx);
  describe(summary, result, x.size(), matrix.values.size());

  if (common.compare) {
    auto all = contenders_for<spmv_strategy>(product);
    std::optional<spmv_plan<double>> plan;
    if constexpr (real<T>) {
      all.push_back(
          {"plan", [&] { spmv(ctx, plan ? *plan : plan.emplace(ctx, matrix, plan_options{transpose}), x, y); }});
    }
    const referee judge = close_to(ctx, as_span(y_parts), parts.view(), tolerances(listed, host_x, transpose));
    summary.add_comparison(
        compare(ctx, all, judge),
        name(choose_spmv_strategy(ctx.hardware(), transpose ? entry_order::scattered : entry_order::by_row,
                                  matrix.values.size(), y.size(), sizeof(T))));
  }
  if (!common.output.empty() && summary.is_sound()) io::write_array(common.output, {result, {y.size()}});
  summary.print(out);
}

}  // namespace

void run_spmv(const spmv_arguments& arguments, const console& streams) {
  const common_options& common = arguments.common;
  if (!common.output.empty()) io::require_writable(common.output, 1);
  common.protect({arguments.matrix, arguments.x});

  io::coordinate_matrix matrix = io::read_matrix_market(arguments.matrix);
  io::array x = read_x(arguments.x, arguments.transpose ? matrix.rows : matrix.columns, matrix.is_complex());
  if (matrix.is_complex() || x.type == io::complex_doubles) {
    make_complex(matrix.values);
    make_complex(x);
    // There is no transposed complex product, so the matrix itself is turned.
    if (arguments.transpose) {
      std::swap(matrix.rows, matrix.columns);
      std::swap(matrix.row_indices, matrix.column_indices);
    }
    multiply_as_csr<complex, std::int64_t>(common, matrix, x, false, streams.out);
  } else if (common.strategy_as<spmv_strategy>() == spmv_strategy::automatic && !common.compare &&
             common.backend != "cuda") {
    multiply_as_listed(common, matrix, x, arguments.transpose, streams.out);
  } else if (matrix.entries() > INT32_MAX) {
    multiply_as_csr<double, std::int64_t>(common, matrix, x, arguments.transpose, streams.out);
  } else {
    multiply_as_csr<double, std::int32_t>(common, matrix, x, arguments.transpose, streams.out);
  }
}

}  // namespace heddle::cli
