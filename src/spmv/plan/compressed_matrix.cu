// A plan on the GPU: the diagonal layout takes the rows that suit it, the stream layout the rest.
#include <algorithm>
#include <utility>

#include "primitives/prefix_sum.hpp"
#include "spmv/plan/cached_columns.hpp"
#include "spmv/plan/product_kernel.cuh"
#include "spmv/plan/value_table.hpp"
#include "spmv/row_finder.hpp"

namespace heddle::detail {
namespace {

struct is_left_over {
  diagonal_view diagonals;
  __device__ bool operator()(std::size_t row) const { return !owns(diagonals, row); }
};

struct list_left_over {
  const std::int64_t* left_before;
  std::int32_t* rows;

  __device__ void operator()(std::size_t row) const {
    if (left_before[row + 1] != left_before[row]) rows[left_before[row]] = static_cast<std::int32_t>(row);
  }
};

struct length_of_listed {
  const std::int64_t* offsets;
  const std::int32_t* rows;
  __device__ std::int64_t operator()(std::size_t i) const { return offsets[rows[i] + 1] - offsets[rows[i]]; }
};

struct take_entry {
  wide_pattern matrix;
  const std::int32_t* rows;
  row_of_entry<std::int64_t> listed_row_of;
  std::int64_t first_slot;
  std::int64_t* slot_of_entry;
  std::uint32_t* columns;

  __device__ void operator()(std::int64_t i) const {
    const std::int32_t listed = listed_row_of[i];
    const std::int64_t entry = matrix.row_offsets[rows[listed]] + (i - listed_row_of.offsets[listed]);
    slot_of_entry[entry] = first_slot + i;
    columns[i] = matrix.column_indices[entry];
  }
};

/// Where each entry's value goes, and the rows that the diagonals leave over, as a CSR pattern of their own.
struct placement {
  placement(const cuda_executor& exec, const wide_pattern& matrix, diagonal_layout& diagonals)
      : slot_of_entry(exec.context(), matrix.column_indices.size()),
        rows(left_over_rows(exec, matrix.rows, diagonals.view())),
        offsets(offsets_of(exec, rows.size(), length_of_listed{matrix.row_offsets.data(), rows.data()})),
        columns(exec.context(), offsets.read(rows.size())) {
    diagonals.place(exec, matrix, slot_of_entry.data());
    const row_finder<std::int64_t> finder(exec, list());
    for_each_index(exec, columns.size(), take_entry{matrix, rows.data(), finder.view(), static_cast<std::int64_t>(diagonals.slots()), slot_of_entry.data(), columns.data()});
  }

  static buffer<std::int32_t> left_over_rows(const cuda_executor& exec, std::size_t count, const diagonal_view& diagonals) {
    const auto left_before = offsets_of(exec, count, is_left_over{diagonals});
    buffer<std::int32_t> left(exec.context(), left_before.read(count));
    for_each_index(exec, count, list_left_over{left_before.data(), left.data()});
    return left;
  }

  segment_list<std::int64_t> list() const { return segments(offsets, columns.size()); }

  buffer<std::int64_t> slot_of_entry;
  buffer<std::int32_t> rows;
  buffer<std::int64_t> offsets;
  buffer<std::uint32_t> columns;
};

template <class T>
class compressed_matrix final : public stored_matrix<T> {
 public:
  compressed_matrix(const cuda_executor& exec, const wide_csr<T>& matrix, diagonal_layout diagonals, placement places)
      : context_(exec.context()),
        entries_(matrix.values.size()),
        streamed_entries_(places.columns.size()),
        diagonals_(std::move(diagonals)),
        cached_columns_(cache_columns(context_, as_span(places.columns), matrix.columns, cache_capacity(exec))),
        stream_(exec, places.list(), places.columns.data(),
                places.rows.size() == matrix.rows ? buffer<std::int32_t>(context_, 0) : std::move(places.rows), tile_shape<T>::size),
        values_(encode(matrix, places)) {}

  void set_values(const wide_csr<T>& matrix) override {
    values_ = encode(matrix, placement(cuda_executor(context_), matrix, diagonals_));
  }

  void multiply(const context& ctx, const T* x, const scale_into<T>& y) const override {
    const cuda_executor exec(ctx);
    const diagonal_view diagonals = diagonals_.view();
    const stream_view stream = stream_.view();
    const std::size_t units = std::size_t{stream.task_count} + diagonals.slices;
    if (units == 0) return;

    const bool is_coded = values_.table.size() != 0;
    const std::size_t pieces = stream_.split_rows().empty() ? 0 : stream.task_count;
    const std::size_t cached = round_up(cached_columns_.size(), product_shared<T>::per_vector);
    buffer<T> scratch(ctx, cached + 2 * pieces);
    T* const heads = pieces != 0 ? scratch.data() + cached : nullptr;
    const product_arguments<T> product{diagonals, stream, stream_.split_rows(), as_span(cached_columns_), as_span(values_.table),
                                       values_.slots.data(), values_.slots.data() + diagonals_.slots() * (is_coded ? 1 : sizeof(T)),
                                       x, y, cached != 0 ? scratch.data() : nullptr, heads, heads + pieces};

    // A small matrix is spread over all multiprocessors, a few warps on each.
    const auto warps = static_cast<unsigned>(std::min<std::size_t>(ceil_div(units, exec.multiprocessors()), plan_tuning::block_warps));
    const auto blocks = static_cast<unsigned>(std::min<std::size_t>(ceil_div(units, warps), exec.multiprocessors()));
    exec.launch(is_coded ? planned_product_kernel<T, true> : planned_product_kernel<T, false>,
                {blocks, warps * warp_size, product_shared<T>::bytes(warps, cached), scratch.size() != 0}, product);
  }

  plan_layout layout() const override {
    return {.diagonal_entries = entries_ - streamed_entries_,
            .streamed_entries = streamed_entries_,
            .wide_entries = stream_.wide_entries(),
            .cached_columns = cached_columns_.size(),
            .value_table_size = values_.table.size(),
            .bytes = diagonals_.bytes() + stream_.bytes() + cached_columns_.size_bytes() + values_.table.size_bytes() + values_.slots.size()};
  }

 private:
  static std::size_t cache_capacity(const cuda_executor& exec) {
    const std::size_t spare = exec.shared_memory() - product_shared<T>::cache_offset(plan_tuning::block_warps);
    return std::min(spare, plan_tuning::most_cache_bytes) / sizeof(uint4) * product_shared<T>::per_vector;
  }

  plan_values<T> encode(const wide_csr<T>& matrix, const placement& places) const {
    return encode_values(context_, matrix.values, places.slot_of_entry.data(), diagonals_.slots() + stream_.slots(),
                         entries_ >= plan_tuning::large_entries);
  }

  context context_;
  std::size_t entries_;
  std::size_t streamed_entries_;
  diagonal_layout diagonals_;
  buffer<std::uint32_t> cached_columns_;
  stream_layout stream_;
  plan_values<T> values_;
};

}  // namespace

template <class T>
std::unique_ptr<stored_matrix<T>> compress(const context& ctx, const wide_csr<T>& matrix) {
  const cuda_executor exec(ctx);
  diagonal_layout diagonals(exec, matrix);
  placement places(exec, matrix, diagonals);
  return std::make_unique<compressed_matrix<T>>(exec, matrix, std::move(diagonals), std::move(places));
}

template std::unique_ptr<stored_matrix<float>> compress(const context&, const wide_csr<float>&);
template std::unique_ptr<stored_matrix<double>> compress(const context&, const wide_csr<double>&);

}  // namespace heddle::detail
