// COO to CSR: sort the positions, find the runs of equal ones, and sum each run by a segmented reduce.
#include <limits>

#include <heddle/primitives/scatter_by_sort.hpp>

#include "primitives/prefix_sum.hpp"
#include "spmv/strategies.hpp"

namespace heddle {
namespace detail {
namespace {

struct pack_position {
  const std::int32_t* rows;
  const std::int32_t* columns;
  int column_bits;
  std::uint64_t* positions;
  std::uint64_t* sources;

  HEDDLE_HOST_DEVICE void operator()(std::size_t i) const {
    positions[i] = static_cast<std::uint64_t>(rows[i]) << column_bits | static_cast<std::uint64_t>(columns[i]);
    sources[i] = i;
  }
};

struct starts_run {
  const std::uint64_t* sorted;

  HEDDLE_HOST_DEVICE bool operator()(std::size_t i) const { return i == 0 || sorted[i] != sorted[i - 1]; }
};

/// Called on each sorted entry, and once past the last.
struct record_run {
  span<const std::uint64_t> sorted;
  const std::int64_t* runs_before;
  int column_bits;
  std::int64_t* run_starts;
  std::int32_t* columns;

  HEDDLE_HOST_DEVICE void operator()(std::size_t i) const {
    if (i < sorted.size()) {
      if (runs_before[i + 1] == runs_before[i]) return;
      columns[runs_before[i]] = static_cast<std::int32_t>(sorted[i] & ((std::uint64_t{1} << column_bits) - 1));
    }
    run_starts[runs_before[i]] = static_cast<std::int64_t>(i);
  }
};

template <class T>
struct gather_from {
  const T* values;
  const std::uint64_t* sources;

  HEDDLE_HOST_DEVICE T operator()(std::int64_t i) const { return values[sources[i]]; }
};

template <class Offset>
struct count_runs_before_row {
  const std::int64_t* row_starts;
  const std::int64_t* runs_before;
  Offset* offsets;

  HEDDLE_HOST_DEVICE void operator()(std::size_t row) const {
    offsets[row] = static_cast<Offset>(runs_before[row_starts[row]]);
  }
};

template <class Offset, class Executor, class T>
csr_matrix<T, Offset> convert(const Executor& exec, const coo_view<T>& matrix) {
  const context& ctx = exec.context();
  const std::size_t size = matrix.values.size();
  const int column_bits = bits_for(matrix.columns);
  buffer<std::uint64_t> positions(ctx, size);
  buffer<std::uint64_t> sources(ctx, size);
  for_each_index(exec, size,
                 pack_position{matrix.row_indices.data(), matrix.column_indices.data(), column_bits, positions.data(),
                               sources.data()});
  sort_pairs(ctx, positions, sources, bits_for(matrix.rows) + column_bits);

  const buffer<std::int64_t> runs_before = offsets_of(exec, size, starts_run{positions.data()});
  const auto entries = static_cast<std::size_t>(runs_before.read(size));
  if (entries > std::numeric_limits<Offset>::max()) throw argument_error(entries, " entries need 64-bit offsets");
  csr_matrix<T, Offset> result{matrix.rows, matrix.columns, {ctx, matrix.rows + 1}, {ctx, entries}, {ctx, entries}};

  buffer<std::int64_t> run_starts(ctx, entries + 1);
  for_each_index(
      exec, size + 1,
      record_run{as_span(positions), runs_before.data(), column_bits, run_starts.data(), result.column_indices.data()});
  // Minus zero is the true identity of a sum: it leaves a lone -0.0 as it is.
  segmented_reduce(exec, segments(run_starts, size), gather_from<T>{matrix.values.data(), sources.data()},
                   reduction{-T{}, cuda::std::plus<>()}, store_to{result.values.data()});

  buffer<std::int64_t> row_starts(ctx, matrix.rows + 1);
  for_each_index(exec, row_starts.size(),
                 find_run_start<std::uint64_t, std::int64_t>{positions.data(), static_cast<std::int64_t>(size),
                                                             column_bits, row_starts.data()});
  for_each_index(exec, row_starts.size(),
                 count_runs_before_row<Offset>{row_starts.data(), runs_before.data(), result.row_offsets.data()});
  ctx.synchronize();
  return result;
}

}  // namespace
}  // namespace detail

template <sparse_offset Offset, real_or_complex T>
csr_matrix<T, Offset> to_csr(const context& ctx, const coo_view<T>& matrix) {
  detail::check_arrays(ctx, matrix);
  detail::check_coo_indices(ctx, "row", matrix.row_indices, matrix.rows);
  detail::check_coo_indices(ctx, "column", matrix.column_indices, matrix.columns);
  return with_executor(ctx, [&](const auto& exec) { return detail::convert<Offset>(exec, matrix); });
}

#define HEDDLE_INSTANTIATE(T, Offset) \
  template csr_matrix<T, Offset> to_csr<Offset, T>(const context&, const coo_view<T>&);
HEDDLE_FOR_ALL_CSR(HEDDLE_INSTANTIATE)

}  // namespace heddle
