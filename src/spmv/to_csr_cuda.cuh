// COO to CSR on a GPU: sort the positions, find the runs of equal ones, and sum each run by a segmented reduce.
#pragma once

#include <cstdint>
#include <cstring>

#include <heddle/primitives/segmented_reduce.hpp>
#include <heddle/primitives/sort_pairs.hpp>

#include "primitives/prefix_sum.hpp"
#include "spmv/strategies.hpp"

namespace heddle::detail {

/// A position is a row's bits above a column's. Its payload is the value if that fits, and otherwise its index.
template <class T>
struct packed_entries {
  static constexpr bool holds_values = sizeof(T) <= sizeof(std::uint64_t);

  coo_view<T> source;
  int column_bits;
  std::uint64_t* positions;
  std::uint64_t* payloads;

  __device__ void operator()(std::size_t i) const {
    positions[i] = std::uint64_t(source.row_indices[i]) << column_bits | std::uint64_t(source.column_indices[i]);
    std::uint64_t payload = i;
    if constexpr (holds_values) memcpy(&payload, static_cast<const void*>(&source.values[i]), sizeof(T));
    payloads[i] = payload;
  }

  __device__ bool starts_run(std::size_t i) const { return i == 0 || positions[i] != positions[i - 1]; }

  __device__ std::int32_t column(std::size_t i) const {
    return static_cast<std::int32_t>(positions[i] & ((std::uint64_t{1} << column_bits) - 1));
  }

  __device__ std::size_t row_start(std::uint64_t row) const {
    return count_below(positions, source.values.size(), row << column_bits);
  }
};

template <class T>
struct packed_value {
  packed_entries<T> entries;

  __device__ T operator()(std::size_t i) const {
    if constexpr (packed_entries<T>::holds_values) {
      return bits_as<T>(entries.payloads[i]);
    } else {
      return entries.source.values[entries.payloads[i]];
    }
  }
};

template <class Offset, class T>
csr_matrix<T, Offset> convert(const cuda_executor& exec, const coo_view<T>& matrix) {
  const context& ctx = exec.context();
  const std::size_t size = matrix.values.size();
  const int column_bits = bits_for(matrix.columns);
  buffer<std::uint64_t> positions(ctx, size);
  buffer<std::uint64_t> payloads(ctx, size);
  for_each_index(exec, size, packed_entries<T>{matrix, column_bits, positions.data(), payloads.data()});
  sort_pairs(ctx, positions, payloads, bits_for(matrix.rows) + column_bits);
  const packed_entries<T> sorted{matrix, column_bits, positions.data(), payloads.data()};

  const buffer<std::int64_t> runs =
      offsets_of(exec, size, [=] __device__(std::size_t i) { return sorted.starts_run(i); });
  csr_matrix<T, Offset> result = allocate_csr<T, Offset>(ctx, matrix, runs.read(size));
  buffer<std::int64_t> run_starts(ctx, result.values.size() + 1);
  const std::int64_t* const runs_before = runs.data();
  for_each_index(exec, size + 1,
                 [=, starts = run_starts.data(), columns = result.column_indices.data()] __device__(std::size_t i) {
                   if (i < size && !sorted.starts_run(i)) return;
                   if (i < size) columns[runs_before[i]] = sorted.column(i);
                   starts[runs_before[i]] = static_cast<std::int64_t>(i);
                 });
  // Minus zero is the true identity of a sum: it leaves a lone -0.0 as it is.
  segmented_reduce(exec, segments(run_starts, size), packed_value<T>{sorted}, reduction{-T{}, cuda::std::plus<>()},
                   store_to{result.values.data()});
  for_each_index(exec, matrix.rows + 1, [=, offsets = result.row_offsets.data()] __device__(std::size_t row) {
    offsets[row] = static_cast<Offset>(runs_before[sorted.row_start(row)]);
  });
  ctx.synchronize();
  return result;
}

}  // namespace heddle::detail
