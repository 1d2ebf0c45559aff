// A plan on the GPU: the diagonal layout takes the rows that suit it, the stream layout the rest.
#include <algorithm>
#include <utility>

#include "spmv/plan/cached_columns.hpp"
#include "spmv/plan/left_over.cuh"
#include "spmv/plan/product_kernel.cuh"
#include "spmv/plan/value_table.cuh"

namespace heddle::detail {
namespace {

template <class T>
class compressed_matrix final : public stored_matrix<T> {
 public:
  compressed_matrix(const cuda_executor& exec, const wide_csr<T>& matrix, diagonal_layout diagonals, left_over rest)
      : context_(exec.context()),
        entries_(matrix.values.size()),
        streamed_entries_(rest.source.size()),
        diagonals_(std::move(diagonals)),
        stream_(exec, rest.listed(), rest.task_entries),
        cached_columns_(cache_columns(context_, as_span(rest.columns), matrix.columns, cache_capacity(exec))),
        values_(encode(exec, matrix, rest)) {
    stream_.set_columns(exec, rest.columns.data(), matrix.columns + cached_columns_.size());
    if (entries_ >= plan_tuning::large_entries) return;
    for (const split_row& split : stream_.split_rows().to_vector()) most_pieces_ = std::max(most_pieces_, split.tasks);
    if (most_pieces_ > plan_tuning::most_pieces_in_block) most_pieces_ = 0;
  }

  void set_values(const wide_csr<T>& matrix) override {
    const cuda_executor exec(context_);
    values_ = encode(exec, matrix, left_over(exec, matrix, diagonals_.view()));
  }

  void multiply(const context& ctx, const T* x, const scale_into<T>& y) const override {
    const cuda_executor exec(ctx);
    const stream_view stream = stream_.view();
    if (stream.task_count == 0 && diagonals_.view().slices == 0) return;

    const bool is_coded = values_.table.size() != 0;
    const std::size_t cached = round_up(cached_columns_.size(), product_shared<T>::per_vector);
    buffer<T> scratch(ctx, cached + (stream_.split_rows().size() == 0 ? 0 : stream.task_count));
    const auto row_blocks = static_cast<unsigned>(most_pieces_ != 0 ? stream_.split_rows().size() : 0);
    const bool takes_runs =
        cached == 0 && stream.task_count >= plan_tuning::least_tasks_for_runs * exec.multiprocessors();
    const product_arguments<T> product{
        .diagonals = diagonals_.view(),
        .stream = stream,
        .split_rows = as_span(stream_.split_rows()),
        .row_blocks = row_blocks,
        .run_bits = takes_runs ? plan_tuning::run_bits : 0,
        .cached_columns = as_span(cached_columns_),
        .value_table = as_span(values_.table),
        .diagonal_values = values_.slots.data(),
        .stream_values = values_.slots.data() + diagonals_.slots().size() * (is_coded ? 1 : sizeof(T)),
        .x = x,
        .y = y,
        .cached_x = scratch.data(),
        .pieces = scratch.data() + cached};

    exec.launch(cached != 0 ? kernel<true>(is_coded) : kernel<false>(is_coded), shape_for(exec, product), product);
  }

  plan_layout layout() const override {
    return {.diagonal_entries = entries_ - streamed_entries_,
            .streamed_entries = streamed_entries_,
            .wide_entries = stream_.wide_entries(),
            .cached_columns = cached_columns_.size(),
            .value_table_size = values_.table.size(),
            .bytes = diagonals_.bytes() + stream_.bytes() + cached_columns_.size_bytes() + values_.table.size_bytes() +
                     values_.slots.size()};
  }

 private:
  template <bool Cached>
  static auto kernel(bool is_coded) {
    return is_coded ? planned_product_kernel<T, true, Cached> : planned_product_kernel<T, false, Cached>;
  }

  /// A small matrix is spread over all multiprocessors, a few warps on each.
  launch_shape shape_for(const cuda_executor& exec, const product_arguments<T>& product) const {
    const std::size_t units = std::size_t{product.stream.task_count} + product.diagonals.slices;
    const auto shared_bytes = [&](unsigned warps) {
      return product_shared<T>::row_sums(product.cached_columns.size(), product.stream, warps) * sizeof(T);
    };
    const std::size_t wanted = std::max<std::size_t>(ceil_div(units, exec.multiprocessors()), most_pieces_);
    auto warps = static_cast<unsigned>(std::min<std::size_t>(wanted, plan_tuning::block_warps));
    while (warps > 1 && shared_bytes(warps) > exec.shared_memory()) --warps;

    const auto blocks = static_cast<unsigned>(std::min<std::size_t>(ceil_div(units, warps), exec.multiprocessors()));
    const bool joins_across_grid = product.row_blocks == 0 && !product.split_rows.empty();
    return {product.row_blocks + blocks, warps * warp_size, shared_bytes(warps),
            joins_across_grid || !product.cached_columns.empty()};
  }

  std::size_t cache_capacity(const cuda_executor& exec) const {
    const std::size_t used = product_shared<T>::row_sums(0, stream_.view(), plan_tuning::block_warps) * sizeof(T);
    const std::size_t usable = std::min(exec.shared_memory(), plan_tuning::most_shared_bytes);
    return (usable - std::min(used, usable)) / sizeof(uint4) * product_shared<T>::per_vector;
  }

  plan_values<T> encode(const cuda_executor& exec, const wide_csr<T>& matrix, const left_over& rest) {
    buffer<std::int64_t> slot_of_entry(context_, entries_);
    diagonals_.place(exec, matrix, slot_of_entry.data());
    stream_.place(exec, rest.source.data(), static_cast<std::int64_t>(diagonals_.slots().size()), slot_of_entry.data());
    return encode_values(context_, matrix.values, slot_of_entry.data(), {diagonals_.slots(), stream_.slots()},
                         entries_ >= plan_tuning::large_entries);
  }

  context context_;
  std::size_t entries_;
  std::size_t streamed_entries_;
  diagonal_layout diagonals_;
  stream_layout stream_;
  buffer<std::uint32_t> cached_columns_;
  plan_values<T> values_;
  int most_pieces_ = 0;  ///< In a split row, if each is to have a block.
};

}  // namespace

template <class T>
std::unique_ptr<stored_matrix<T>> compress(const context& ctx, const wide_csr<T>& matrix) {
  const cuda_executor exec(ctx);
  diagonal_layout diagonals(exec, matrix);
  left_over rest(exec, matrix, diagonals.view());
  return std::make_unique<compressed_matrix<T>>(exec, matrix, std::move(diagonals), std::move(rest));
}

template std::unique_ptr<stored_matrix<float>> compress(const context&, const wide_csr<float>&);
template std::unique_ptr<stored_matrix<double>> compress(const context&, const wide_csr<double>&);

}  // namespace heddle::detail
