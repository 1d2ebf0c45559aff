#include "cli/matmul.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include <fmt/format.h>

#include <heddle/dense.hpp>

#include "io/formats.hpp"
#include "io/output.hpp"

namespace heddle::cli {
namespace {

/// A file's array, as a matrix.
struct operand {
  operand(const std::string& file, bool vector_is_row)
      : data(io::read_array_as_stored(file)), is_vector(data.shape.size() == 1) {
    io::require_real(file, data);
    if (data.shape.empty() || data.shape.size() > 2) {
      throw io::file_error(file, "its shape is ", io::to_string(data.shape), ", which is no matrix or vector");
    }
    rows = is_vector && vector_is_row ? 1 : data.shape.front();
    columns = is_vector && !vector_is_row ? 1 : data.shape.back();
  }

  any_matrix over(any_span elements) const {
    return {elements.data(),
            elements.type(),
            {rows, columns, data.is_column_major ? 1 : columns, data.is_column_major ? rows : 1}};
  }

  io::array data;
  bool is_vector;
  std::size_t rows = 0;
  std::size_t columns = 0;
};

/// For each row of A, a bound on the sum of the magnitudes of the terms of any element in that row of the product.
std::vector<long double> row_bounds(const operand& a, const operand& b) {
  const auto for_each_magnitude = [](const operand& matrix, auto use) {
    visit(matrix.data.type, [&]<class T>(T) {
      const auto values = matrix.over(matrix.data.elements()).as<T>();
      for (std::size_t i = 0; i < matrix.rows; ++i) {
        for (std::size_t j = 0; j < matrix.columns; ++j) use(i, j, std::abs(static_cast<long double>(values(i, j))));
      }
    });
  };
  std::vector<long double> largest(b.rows);
  std::vector<long double> bounds(a.rows);
  for_each_magnitude(b,
                     [&](std::size_t k, std::size_t, long double value) { largest[k] = std::max(largest[k], value); });
  for_each_magnitude(a, [&](std::size_t i, std::size_t k, long double value) { bounds[i] += value * largest[k]; });
  return bounds;
}

/// At least the largest magnitude among integers, and about twice that at most. Unlike a maximum, it vectorises.
double magnitude_bound(any_span integers) {
  return visit(integers.type(), [&]<class T>(T) {
    T bits = 0;
    if constexpr (std::is_integral_v<T>) {
      for (const T value : integers.as<T>())
        bits |= std::is_signed_v<T> ? value ^ (value >> (8 * sizeof(T) - 1)) : value;
    }
    return static_cast<double>(bits) + 1;
  });
}

void refuse_overflow(const operand& a, const operand& b) {
  const double rough_bound = magnitude_bound(a.data.elements()) * magnitude_bound(b.data.elements());
  if (rough_bound * static_cast<double>(a.columns) < 0x1p62) return;
  const std::vector<long double> bounds = row_bounds(a, b);
  const auto row = std::ranges::find_if(bounds, [](long double bound) { return bound >= 0x1p63L; });
  if (row == bounds.end()) return;
  throw error(fmt::format(
      "row {} of the product may reach {:.3g}, which int64 does not hold; give --wrap for the result modulo 2^64",
      row - bounds.begin() + 1, static_cast<double>(*row)));
}

template <class T>
referee judge_of(const context& ctx, buffer<T>& c, span<const T> result, const operand& a, const operand& b) {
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

/// Starting a GPU and cuBLAS takes about 0.6 s. In that time a CPU thread forms 20 GB of real products, or 10 GB of
/// integer ones.
template <class T>
bool gpu_pays(double products) {
  return products * sizeof(T) > (std::is_integral_v<T> ? 1e10 : 2e10) * context::cpu().hardware().processors;
}

template <class T>
void multiply(const common_options& common, const operand& a, const operand& b, std::ostream& out) {
  const double products = static_cast<double>(a.rows) * static_cast<double>(a.columns) * static_cast<double>(b.columns);
  const context ctx = common.make_context(gpu_pays<T>(products));
  require_room(ctx, static_cast<double>(a.rows) * static_cast<double>(b.columns) * sizeof(T),
               "a product of " + io::to_string({a.rows, b.columns}));
  const staged_array left(ctx, a.data.elements());
  const staged_array right(ctx, b.data.elements());
  buffer<T> c(ctx, a.rows * b.columns);
  report summary(common, ctx);

  // `product` takes a strategy and the number of A's first rows to use.
  const auto run = [&]<class Strategy>(Strategy chosen, auto product, auto automatic) {
    product(chosen, a.rows);
    const fetched_array result(common, ctx, c);
    long double sum = 0;
    for (const T element : result.view()) sum += element;
    summary.add("sum", static_cast<double>(sum));
    if (common.compare) {
      const auto pilot_rows = static_cast<std::size_t>(1e9 * static_cast<double>(a.rows) / std::max(products, 1.0)) + 1;
      summary.add_comparison(compare(ctx, piloted_contenders<Strategy>(ctx, a.rows, pilot_rows, product),
                                     judge_of(ctx, c, result.view(), a, b)),
                             name(automatic()));
    }
    const io::shape shape = a.is_vector || b.is_vector ? io::shape{c.size()} : io::shape{a.rows, b.columns};
    if (!common.output.empty() && summary.is_sound()) io::write_array(common.output, {result.view(), shape});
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
          matvec(ctx, first_rows(rows), right.as<T>(), as_span(c).first(rows), {.strategy = strategy});
        },
        [&] { return choose_matvec_strategy(ctx.hardware(), a.over(left.view())); });
  }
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
    if (!arguments.wrap) refuse_overflow(a, b);
    multiply<std::int64_t>(common, a, b, streams.out);
  } else if (a.data.type == element_type_of<float> && b.data.type == element_type_of<float>) {
    multiply<float>(common, a, b, streams.out);
  } else {
    io::widen_to_double(a.data);
    io::widen_to_double(b.data);
    multiply<double>(common, a, b, streams.out);
  }
}

}  // namespace heddle::cli
