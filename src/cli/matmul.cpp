#include "cli/matmul.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include <fmt/format.h>

#include <heddle/dense.hpp>

#include "io/formats.hpp"

namespace heddle::cli {
namespace {

/// A file's array, as a row-major matrix.
struct operand {
  operand(const std::string& file, bool vector_is_row) : data(io::read_array(file)), is_vector(data.shape.size() == 1) {
    if (data.type.kind == number_kind::complex) throw io::file_error(file, "it holds complex numbers, not real ones");
    if (data.shape.empty() || data.shape.size() > 2) {
      throw io::file_error(file, "its shape is ", io::to_string(data.shape), ", which is no matrix or vector");
    }
    rows = is_vector && vector_is_row ? 1 : data.shape.front();
    columns = is_vector && !vector_is_row ? 1 : data.shape.back();
  }

  any_matrix over(any_span elements) const { return {elements.data(), elements.type(), {rows, columns, columns, 1}}; }

  io::array data;
  bool is_vector;
  std::size_t rows = 0;
  std::size_t columns = 0;
};

/// For each row of A, a bound on the sum of the magnitudes of the terms of any element in that row of the product.
std::vector<long double> row_bounds(const operand& a, const operand& b) {
  const auto for_each_magnitude = [](const operand& matrix, auto use) {
    visit(matrix.data.type, [&]<class T>(T) {
      const span<const T> values = matrix.data.elements().as<T>();
      for (std::size_t i = 0; i < values.size(); ++i)
        use(i / matrix.columns, i % matrix.columns, std::abs(static_cast<long double>(values[i])));
    });
  };
  std::vector<long double> largest(b.rows);
  std::vector<long double> bounds(a.rows);
  for_each_magnitude(b,
                     [&](std::size_t k, std::size_t, long double value) { largest[k] = std::max(largest[k], value); });
  for_each_magnitude(a, [&](std::size_t i, std::size_t k, long double value) { bounds[i] += value * largest[k]; });
  return bounds;
}

template <class T>
referee judge_of(const context& ctx, buffer<T>& c, const std::vector<T>& result, const operand& a, const operand& b) {
  if constexpr (std::is_integral_v<T>) {
    return same_as(ctx, c, result);
  } else {
    // Two orders of summation differ by at most a rounding for each term.
    std::vector<double> tolerances;
    for (const long double bound : row_bounds(a, b)) {
      tolerances.insert(tolerances.end(), b.columns,
                        static_cast<double>(bound * (a.columns + 1) * std::numeric_limits<T>::epsilon()));
    }
    return close_to(ctx, as_span(c), std::vector<double>(result.begin(), result.end()), tolerances);
  }
}

template <class T>
void multiply(const common_options& common, const operand& a, const operand& b, std::ostream& out) {
  const double products = static_cast<double>(a.rows) * static_cast<double>(a.columns) * static_cast<double>(b.columns);
  const context ctx = common.make_context(products > 1e10);
  if (static_cast<double>(a.rows) * static_cast<double>(b.columns) * sizeof(T) >
      static_cast<double>(ctx.available_memory())) {
    throw out_of_memory("the product is ", a.rows, " x ", b.columns, ", which does not fit in the ",
                        ctx.available_memory(), " bytes that are free");
  }
  const staged_array left(ctx, a.data.elements());
  const staged_array right(ctx, b.data.elements());
  buffer<T> c(ctx, a.rows * b.columns);
  report summary(common, ctx);
  std::vector<T> result;

  // `product` takes a strategy and the number of A's first rows to use.
  const auto run = [&]<class Strategy>(Strategy chosen, auto product, auto automatic) {
    product(chosen, a.rows);
    result = c.to_vector();
    if (!common.compare) return;
    const auto pilot_rows = static_cast<std::size_t>(1e9 * static_cast<double>(a.rows) / std::max(products, 1.0)) + 1;
    summary.add_comparison(
        compare(ctx, piloted_contenders<Strategy>(ctx, a.rows, pilot_rows, product), judge_of(ctx, c, result, a, b)),
        name(automatic()));
  };
  const auto first_rows = [&](std::size_t rows) {
    any_matrix part = a.over(left.view());
    part.rows = rows;
    return part;
  };
  summary.add("rows", a.rows);
  summary.add("columns", b.columns);
  summary.add("inner", a.columns);
  summary.add("type", name(element_type_of<T>));
  if (std::is_integral_v<T> || b.columns != 1) {
    run(
        common.strategy_as<matmul_strategy>("a product of matrices or of integers"),
        [&](matmul_strategy strategy, std::size_t rows) {
          matmul(ctx, first_rows(rows), b.over(right.view()), row_major(c, rows, b.columns, b.columns),
                 {.strategy = strategy});
        },
        [&] {
          return choose_matmul_strategy(ctx.hardware(), a.over(left.view()), b.over(right.view()),
                                        row_major(c, a.rows, b.columns));
        });
  } else if constexpr (!std::is_integral_v<T>) {
    run(
        common.strategy_as<matvec_strategy>("a product with a vector of reals"),
        [&](matvec_strategy strategy, std::size_t rows) {
          matvec(ctx, first_rows(rows), right.view().as<T>(), as_span(c).first(rows), {.strategy = strategy});
        },
        [&] { return choose_matvec_strategy(ctx.hardware(), a.over(left.view())); });
  }

  long double sum = 0;
  for (const T element : result) sum += element;
  summary.add("sum", static_cast<double>(sum));
  const io::shape shape = a.is_vector || b.is_vector ? io::shape{c.size()} : io::shape{a.rows, b.columns};
  if (!common.output.empty() && summary.is_sound()) io::write_array(common.output, {result, shape});
  summary.print(out);
}

}  // namespace

void run_matmul(const matmul_arguments& arguments, const console& streams) {
  const common_options& common = arguments.common;
  if (!common.output.empty()) io::require_writable(common.output, 2);
  common.protect({arguments.a, arguments.b});
  operand a(arguments.a, true);
  operand b(arguments.b, false);
  if (b.rows == 1 && a.columns != 1 && b.columns == a.columns) {  // a vector that was typed on one line
    std::swap(b.rows, b.columns);
    b.is_vector = true;
  }
  if (a.columns != b.rows) {
    throw error("cannot multiply ", arguments.a, ", which is ", io::to_string(a.data.shape), ", by ", arguments.b,
                ", which is ", io::to_string(b.data.shape));
  }

  if (a.data.type.is_integer() && b.data.type.is_integer()) {
    const auto bounds = arguments.wrap ? std::vector<long double>() : row_bounds(a, b);
    if (const auto row = std::ranges::find_if(bounds, [](long double bound) { return bound >= 0x1p63L; });
        row != bounds.end()) {
      throw error(fmt::format(
          "row {} of the product may reach {:.3g}, which int64 does not hold; give --wrap for the result modulo 2^64",
          row - bounds.begin() + 1, static_cast<double>(*row)));
    }
    multiply<std::int64_t>(common, a, b, streams.out);
  } else if (a.data.type == element_type_of<float> && b.data.type == element_type_of<float>) {
    multiply<float>(common, a, b, streams.out);
  } else {
    for (io::array* data : {&a.data, &b.data}) {
      if (data->type != element_type_of<double>) *data = io::array_of(io::to_doubles(data->elements()), data->shape);
    }
    multiply<double>(common, a, b, streams.out);
  }
}

}  // namespace heddle::cli
