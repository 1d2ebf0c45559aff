#include <cmath>
#include <memory>

#include <heddle/dense.hpp>
#include <heddle/spmv.hpp>

#include "catalogue/catalogue.hpp"

namespace heddle::catalogue {
namespace {

constexpr std::size_t usual_entries = 10'000'000;
constexpr std::size_t usual_to_prepare = 2'000'000;

template <class T>
coo_view<T> banded_coordinates(operands& data, std::size_t entries) {
  const std::size_t rows = entries / row_length;
  return {rows, rows, data.input<std::int32_t>("row_indices", rows * row_length, {.step = 1, .run = row_length}),
          data.input<std::int32_t>("column_indices", rows * row_length, {2000, 1, row_length, rows}),
          data.input<T>("values", rows * row_length, {1000})};
}

template <class T, class Matrix>
std::vector<contender> multiply(operands& data, const Matrix& matrix, bool transpose) {
  const auto x = data.input<T>("x", matrix.columns, {4});
  const auto alpha = data.input<T>("alpha", 1, {.least = 2});
  const auto y = data.output<T>("y", matrix.rows);
  return contenders_for<spmv_strategy>(
      [=, &data](auto strategy) { spmv(data.ctx, matrix, x, y, {alpha.data(), 0, transpose, strategy}); });
}

template <class T, class Offset>
call csr_call(bool transpose = false) {
  return {of_types<T, Offset>(transpose ? "spmv/transposed" : "spmv/csr"),
          [=](operands& data, std::size_t size) {
            return multiply<T>(data, banded_matrix<T, Offset>(data, size), transpose);
          },
          usual_entries};
}

template <class T>
std::vector<contender> multiply_by_plan(operands& data, std::size_t size) {
  const auto plan = std::make_shared<spmv_plan<T>>(data.ctx, banded_matrix<T>(data, size, visibility::hidden));
  const auto x = data.input<T>("x", plan->columns(), {4});
  const auto alpha = data.input<T>("alpha", 1, {.least = 2});
  const auto y = data.output<T>("y", plan->rows());
  return only([=, &data] { spmv(data.ctx, *plan, x, y, {alpha.data()}); });
}

/// A product shows that the plan is right.
template <class T, bool Transpose>
std::vector<contender> make_plan(operands& data, std::size_t size) {
  const auto matrix = banded_matrix<T>(data, size);
  const auto x = data.input<T>("x", matrix.columns, {4}, visibility::hidden);
  const auto y = data.output<T>("y", matrix.rows, visibility::hidden);
  return only([=, &data] { spmv(data.ctx, spmv_plan(data.ctx, matrix, {Transpose}), x, y); });
}

template <class T>
std::vector<contender> update_plan(operands& data, std::size_t size) {
  auto matrix = banded_matrix<T>(data, size, visibility::hidden);
  const auto plan = std::make_shared<spmv_plan<T>>(data.ctx, matrix);
  matrix.values = data.input<T>("values", matrix.values.size(), {1000});
  const auto x = data.input<T>("x", matrix.columns, {4}, visibility::hidden);
  const auto y = data.output<T>("y", matrix.rows, visibility::hidden);
  return only([=, &data] {
    plan->update_values(matrix);
    spmv(data.ctx, *plan, x, y);
  });
}

template <class T>
std::vector<contender> convert(operands& data, std::size_t size) {
  const std::size_t rows = size / row_length;
  const coo_view<T> matrix{rows, rows, data.input<std::int32_t>("row_indices", size, {rows}),
                           data.input<std::int32_t>("column_indices", size, {rows}),
                           data.input<T>("values", size, {4})};
  const auto offsets = data.output<std::int32_t>("row_offsets", rows + 1, visibility::hidden);
  return only([=, &data] {
    data.ctx.copy_bytes(offsets.data(), to_csr(data.ctx, matrix).row_offsets.data(), offsets.size_bytes());
  });
}

std::vector<contender> check(operands& data, std::size_t size) {
  const std::size_t rows = size / row_length;
  const csr_pattern<std::int32_t> matrix{rows, rows,
                                         data.input<std::int32_t>("row_offsets", rows + 1, {.step = row_length}),
                                         data.input<std::int32_t>("column_indices", rows * row_length, {rows})};
  return only([=, &data] { check_csr(data.ctx, matrix); });
}

template <class T>
void add_sparse_calls(std::vector<call>& calls) {
  using complex = cuda::std::complex<T>;
  const auto multiply_coo = [](operands& data, std::size_t size) {
    return multiply<T>(data, banded_coordinates<T>(data, size), false);
  };
  calls.insert(calls.end(), {csr_call<T, std::int32_t>(),
                             csr_call<T, std::int64_t>(),
                             csr_call<complex, std::int32_t>(),
                             csr_call<complex, std::int64_t>(),
                             csr_call<T, std::int32_t>(true),
                             csr_call<T, std::int64_t>(true),
                             {of_type<T>("spmv/coo"), multiply_coo, usual_entries},
                             {of_type<T>("spmv/planned"), multiply_by_plan<T>, usual_entries},
                             {of_type<T>("spmv_plan"), make_plan<T, false>, usual_to_prepare, true},
                             {of_type<T>("spmv_plan/transposed"), make_plan<T, true>, usual_to_prepare, true},
                             {of_type<T>("update_values"), update_plan<T>, usual_to_prepare, true},
                             {of_type<T>("to_csr"), convert<T>, usual_to_prepare, true},
                             {of_type<complex>("to_csr"), convert<complex>, usual_to_prepare, true}});
}

std::size_t side_of(std::size_t size) {
  return static_cast<std::size_t>(std::sqrt(size));
}

/// `width` 0 is a square.
template <class T>
call matvec_call(const std::string& shape, std::size_t width, bool by_row) {
  return {of_type<T>("matvec/" + shape), [=](operands& data, std::size_t size) {
            const std::size_t columns = width != 0 ? width : side_of(size);
            const std::size_t rows = size / columns;
            const auto elements = data.input<T>("A", rows * columns, {4});
            const auto a = by_row ? row_major(elements, rows, columns) : column_major(elements, rows, columns);
            const auto x = data.input<T>("x", columns, {4});
            const auto y = data.output<T>("y", rows);
            return contenders_for<matvec_strategy>(
                [=, &data](auto strategy) { matvec(data.ctx, a, x, y, {.strategy = strategy}); });
          }};
}

template <class T>
call matmul_call() {
  return {of_type<T>("matmul"),
          [](operands& data, std::size_t size) {
            const std::size_t side = side_of(size);
            const auto a = as_matrix(data.input<T>("A", side * side, {4}), side, side);
            const auto b = as_matrix(data.input<T>("B", side * side, {4}), side, side);
            const auto c = as_matrix(data.output<T>("C", side * side), side, side);
            return contenders_for<matmul_strategy>(
                [=, &data](auto strategy) { matmul(data.ctx, a, b, c, {.strategy = strategy}); });
          },
          500'000};
}

template <class... Types>
void add_dense_calls(std::vector<call>& calls) {
  calls.insert(calls.end(), {matvec_call<Types>("tall", 10, true)..., matvec_call<Types>("by-row", 0, true)...,
                             matvec_call<Types>("by-column", 0, false)..., matmul_call<Types>()...});
}

}  // namespace

std::vector<call> product_calls() {
  std::vector<call> calls{{"check_csr", check, usual_entries, true},
                          matmul_call<std::int8_t>(),
                          matmul_call<std::int16_t>(),
                          matmul_call<std::int64_t>()};
  add_sparse_calls<float>(calls);
  add_sparse_calls<double>(calls);
  add_dense_calls<float, double, std::int32_t>(calls);
  return calls;
}

}  // namespace heddle::catalogue
