// The part of a plan that both back ends share: checks, transposition, and the pattern's fingerprint.
#include <heddle/primitives/scatter_by_sort.hpp>
#include <heddle/primitives/semiring_spmv.hpp>

#include "primitives/reduce.hpp"
#include "spmv/plan/stored_matrix.hpp"
#include "spmv/row_finder.hpp"
#include "spmv/strategies.hpp"

namespace heddle {
namespace detail {
namespace {

template <class From, class To>
struct copy_element {
  const From* from;
  To* to;

  HEDDLE_HOST_DEVICE void operator()(std::size_t i) const { to[i] = static_cast<To>(from[i]); }
};

template <class To, class From>
buffer<To> copy_as(const context& ctx, span<const From> from) {
  buffer<To> to(ctx, from.size());
  with_executor(
      ctx, [&](const auto& exec) { for_each_index(exec, to.size(), copy_element<From, To>{from.data(), to.data()}); });
  return to;
}

/// Items are the offsets and then the column indices. Each is mixed with its place, so that order matters in the sum.
struct hash_item {
  wide_pattern matrix;

  HEDDLE_HOST_DEVICE std::uint64_t operator()(std::uint64_t i) const {
    const std::uint64_t item = i <= matrix.rows ? matrix.row_offsets[i] : matrix.column_indices[i - matrix.rows - 1];
    std::uint64_t bits = (i + 1) * 0x9e3779b97f4a7c15 + item;
    bits = (bits ^ bits >> 32) * 0xd6e8feb86659fd93;
    bits = (bits ^ bits >> 32) * 0xd6e8feb86659fd93;
    return bits ^ bits >> 32;
  }
};

struct fingerprint {
  fingerprint(const context& ctx, const wide_pattern& matrix)
      : rows(matrix.rows), columns(matrix.columns), entries(matrix.column_indices.size()) {
    hash = with_executor(ctx, [&](const auto& exec) {
      return reduce_to_host(exec, rows + 1 + entries, hash_item{matrix}, sum_of<std::uint64_t>());
    });
  }

  bool operator==(const fingerprint&) const = default;

  std::size_t rows;
  std::size_t columns;
  std::size_t entries;
  std::uint64_t hash;
};

struct number_entry {
  std::uint64_t* sources;

  HEDDLE_HOST_DEVICE void operator()(std::size_t i) const { sources[i] = i; }
};

template <class T>
struct move_entry {
  const std::uint64_t* sources;
  row_of_entry<std::int64_t> rows;
  const T* values;
  std::int32_t* new_columns;
  T* new_values;

  HEDDLE_HOST_DEVICE void operator()(std::size_t i) const {
    new_columns[i] = rows[static_cast<std::int64_t>(sources[i])];
    new_values[i] = values[sources[i]];
  }
};

/// A stable sort by column alone, since the entries are in row order already.
template <class Executor, class T>
csr_matrix<T, std::int64_t> transposed(const Executor& exec, const wide_csr<T>& matrix) {
  const context& ctx = exec.context();
  const std::size_t size = matrix.values.size();
  auto columns = copy_as<std::uint32_t>(ctx, matrix.column_indices);
  buffer<std::uint64_t> sources(ctx, size);
  for_each_index(exec, size, number_entry{sources.data()});
  sort_pairs(ctx, columns, sources, bits_for(matrix.columns));

  csr_matrix<T, std::int64_t> result{matrix.columns, matrix.rows, {ctx, matrix.columns + 1}, {ctx, size}, {ctx, size}};
  for_each_index(exec, matrix.columns + 1,
                 find_run_start<std::int64_t>{columns.data(), size, result.row_offsets.data()});
  const row_finder<std::int64_t> rows(exec, rows_of(matrix));
  for_each_index(exec, size,
                 move_entry<T>{sources.data(), rows.view(), matrix.values.data(), result.column_indices.data(),
                               result.values.data()});
  return result;
}

/// The caller's matrix with 64-bit offsets, so that all that follows is compiled once.
template <class T>
struct widened {
  template <class Offset>
  widened(const context& ctx, const csr_view<T, Offset>& matrix)
      : offsets(copy_as<std::int64_t>(ctx, matrix.row_offsets)),
        view(as_csr(matrix.rows, matrix.columns, offsets, matrix.column_indices, matrix.values)) {}

  /// Calls `use` on the matrix or on its transpose.
  template <class Use>
  void oriented(const context& ctx, bool transpose, Use use) const {
    if (transpose) {
      use(with_executor(ctx, [&](const auto& exec) { return transposed(exec, view); }).view());
    } else {
      use(view);
    }
    ctx.synchronize();
  }

  buffer<std::int64_t> offsets;
  wide_csr<T> view;
};

/// The CPU back end's form: a copy of the CSR, with the narrowest offsets that will do.
template <class T, class Offset>
class csr_copy final : public stored_matrix<T> {
 public:
  csr_copy(const context& ctx, const wide_csr<T>& matrix)
      : matrix_{matrix.rows,
                matrix.columns,
                copy_as<Offset>(ctx, matrix.row_offsets),
                {ctx, matrix.column_indices},
                {ctx, matrix.values}} {}

  void set_values(const wide_csr<T>& matrix) override { matrix_.values.copy_from(matrix.values); }

  void multiply(const context& ctx, const T* x, const scale_into<T>& y) const override {
    multiply_by_row(ctx, spmv_strategy::segmented, matrix_.view(), x, y);
  }

  plan_layout layout() const override {
    return {
        .streamed_entries = matrix_.values.size(),
        .wide_entries = matrix_.values.size(),
        .bytes = matrix_.row_offsets.size_bytes() + matrix_.column_indices.size_bytes() + matrix_.values.size_bytes()};
  }

 private:
  csr_matrix<T, Offset> matrix_;
};

template <class T>
std::unique_ptr<stored_matrix<T>> store(const context& ctx, const wide_csr<T>& matrix) {
#if HEDDLE_HAS_CUDA
  if (ctx.backend() == backend::cuda) return compress(ctx, matrix);
#endif
  if (matrix.values.size() <= INT32_MAX) return std::make_unique<csr_copy<T, std::int32_t>>(ctx, matrix);
  return std::make_unique<csr_copy<T, std::int64_t>>(ctx, matrix);
}

}  // namespace
}  // namespace detail

template <real T>
struct spmv_plan<T>::state {
  context ctx;
  bool transpose;
  detail::fingerprint pattern;
  std::unique_ptr<detail::stored_matrix<T>> matrix;
};

template <real T>
template <sparse_offset Offset>
spmv_plan<T>::spmv_plan(const context& ctx, const csr_view<T, Offset>& matrix, const plan_options& options) {
  detail::check_arrays(ctx, matrix);
  check_csr(ctx, matrix);
  const detail::widened<T> wide(ctx, matrix);
  state_ = std::make_unique<state>(state{ctx, options.transpose, {ctx, wide.view}, nullptr});
  wide.oriented(ctx, options.transpose, [&](const auto& used) { state_->matrix = detail::store(ctx, used); });
}

template <real T>
template <sparse_offset Offset>
void spmv_plan<T>::update_values(const csr_view<T, Offset>& matrix) {
  const context& ctx = state_->ctx;
  detail::check_arrays(ctx, matrix);
  const detail::widened<T> wide(ctx, matrix);
  const detail::fingerprint& planned = state_->pattern;
  if (detail::fingerprint(ctx, wide.view) != planned) {
    throw argument_error("the pattern (", matrix.rows, " x ", matrix.columns, ", ", matrix.values.size(),
                         " entries) is not the plan's (", planned.rows, " x ", planned.columns, ", ", planned.entries,
                         " entries); make a new plan");
  }
  wide.oriented(ctx, state_->transpose, [&](const auto& used) { state_->matrix->set_values(used); });
}

template <real T>
void spmv_plan<T>::multiply(const context& ctx, span<const T> x, span<T> y, const scaling<T>& factors) const {
  const hardware& planned = state_->ctx.hardware();
  if (ctx.backend() != planned.backend || ctx.hardware().device != planned.device) {
    throw argument_error("the plan was made on ", state_->ctx.description(), " (device ", planned.device,
                         "), but the context is on ", ctx.description(), " (device ", ctx.hardware().device, ")");
  }
  detail::check_operands(ctx, rows(), columns(), x, y, factors.alpha, factors.beta);
  state_->matrix->multiply(ctx, x.data(), {y.data(), factors.alpha, factors.beta});
}

template <real T>
std::size_t spmv_plan<T>::rows() const {
  return state_->transpose ? state_->pattern.columns : state_->pattern.rows;
}

template <real T>
std::size_t spmv_plan<T>::columns() const {
  return state_->transpose ? state_->pattern.rows : state_->pattern.columns;
}

template <real T>
plan_layout spmv_plan<T>::layout() const {
  return state_->matrix->layout();
}

template <real T>
spmv_plan<T>::spmv_plan(spmv_plan&&) noexcept = default;
template <real T>
spmv_plan<T>& spmv_plan<T>::operator=(spmv_plan&&) noexcept = default;
template <real T>
spmv_plan<T>::~spmv_plan() = default;

template class spmv_plan<float>;
template class spmv_plan<double>;
#define HEDDLE_INSTANTIATE(T, Offset)                                                                \
  template spmv_plan<T>::spmv_plan(const context&, const csr_view<T, Offset>&, const plan_options&); \
  template void spmv_plan<T>::update_values(const csr_view<T, Offset>&);
HEDDLE_FOR_REAL_CSR(HEDDLE_INSTANTIATE)

}  // namespace heddle
