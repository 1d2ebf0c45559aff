// COO to CSR on the CPU: deal the entries out to their rows, then sort each row while it is in the cache.
#pragma once

#include <algorithm>
#include <cstdint>
#include <numeric>
#include <utility>

#include <heddle/primitives/cpu/executor.hpp>

#include "spmv/strategies.hpp"

namespace heddle::detail {

template <class T>
struct row_entry {
  std::int32_t column;
  T value;
};

/// Calls `visit(i)`, in order, on each entry whose row is among `own`. Picking them out first spares a branch that
/// could not be predicted.
template <class T, class Visitor>
void for_each_entry_in(const coo_view<T>& matrix, index_range own, Visitor visit) {
  const span<const std::int32_t> rows = matrix.row_indices;
  if (own.size == matrix.rows) {
    for (std::size_t i = 0; i < rows.size(); ++i) visit(i);
    return;
  }
  constexpr std::size_t batch = 512;
  for (std::size_t first = 0; first < rows.size(); first += batch) {
    std::size_t picked[batch];
    std::size_t count = 0;
    for (std::size_t i = first; i < std::min(first + batch, rows.size()); ++i) {
      picked[count] = i;
      count += rows[i] - own.first < own.size ? 1 : 0;
    }
    for (std::size_t i = 0; i < count; ++i) visit(picked[i]);
  }
}

inline constexpr std::size_t most_ranked = 256;

/// A stable sort by column, into `sorted`. An entry's place is the number that come before it, which vectors count
/// without a branch.
template <class T>
void sort_by_ranking(span<const row_entry<T>> row, row_entry<T>* sorted) {
  constexpr std::int32_t lanes = 16;
  const auto size = static_cast<std::int32_t>(row.size());
  for (std::int32_t first = 0; first < size; first += lanes) {
    std::int32_t columns[lanes];
    std::int32_t places[lanes] = {};
    for (std::int32_t i = 0; i < lanes; ++i) columns[i] = row[std::min(first + i, size - 1)].column;
    for (std::int32_t other = 0; other < size; ++other) {
      const std::int32_t column = row[other].column;
#pragma omp simd
      for (std::int32_t i = 0; i < lanes; ++i) places[i] += column < columns[i] + (other < first + i ? 1 : 0) ? 1 : 0;
    }
    for (std::int32_t i = 0; i < std::min(lanes, size - first); ++i) sorted[places[i]] = row[first + i];
  }
}

/// Sorts stably by column, sums repeated columns, and returns how many entries are left. `scratch` holds `most_ranked`.
template <class T>
std::size_t tidy_row(span<row_entry<T>> row, row_entry<T>* scratch) {
  span<const row_entry<T>> sorted = row;
  if (row.size() <= most_ranked) {
    sort_by_ranking<T>(row, scratch);
    sorted = {scratch, row.size()};
  } else if (!std::ranges::is_sorted(row, {}, &row_entry<T>::column)) {
    std::ranges::stable_sort(row, {}, &row_entry<T>::column);
  }
  std::size_t kept = 0;
  std::int32_t last_column = -1;
  for (const row_entry<T>& entry : sorted) {
    if (std::exchange(last_column, entry.column) == entry.column) {
      row[kept - 1].value += entry.value;
    } else {
      row[kept++] = entry;
    }
  }
  return kept;
}

template <class Offset, class T>
csr_matrix<T, Offset> convert(const cpu_executor& exec, const coo_view<T>& matrix) {
  const std::size_t size = matrix.values.size();
  const std::size_t dealers = exec.threads_for(size / 4);  // each reads all of the row indices
  const std::size_t sorters = exec.threads_for(size);
  const auto share_rows = [&](std::size_t parts, auto work) {
    exec.run_tasks(parts, [&](std::size_t part) { work(even_share(matrix.rows, part, parts)); });
  };

  auto row_ends = buffer<std::size_t>::zeros(exec.context(), matrix.rows + 1);
  std::size_t* const ends = row_ends.data() + 1;  // which first hold the rows' lengths, and then their starts
  const std::int32_t* const rows = matrix.row_indices.data();
  share_rows(dealers,
             [&](index_range own) { for_each_entry_in(matrix, own, [=](std::size_t i) { ++ends[rows[i]]; }); });
  std::exclusive_scan(ends, ends + matrix.rows, ends, std::size_t{0});

  buffer<row_entry<T>> dealt(exec.context(), size);
  buffer<std::size_t> kept(exec.context(), matrix.rows + 1);
  share_rows(dealers, [&](index_range own) {
    for_each_entry_in(matrix, own, [=, to = dealt.data()](std::size_t i) {
      to[ends[rows[i]]++] = {matrix.column_indices[i], matrix.values[i]};
    });
  });
  const std::size_t* const starts = row_ends.data();
  share_rows(sorters, [&](index_range own) {
    row_entry<T> scratch[most_ranked];
    for (std::size_t row = own.first; row < own.last(); ++row) {
      kept.data()[row + 1] = tidy_row<T>({dealt.data() + starts[row], ends[row] - starts[row]}, scratch);
    }
  });
  std::size_t* const offsets = kept.data();
  offsets[0] = 0;
  std::inclusive_scan(offsets, offsets + kept.size(), offsets);

  auto result = allocate_csr<T, Offset>(exec.context(), matrix, offsets[matrix.rows]);
  std::copy_n(offsets, kept.size(), result.row_offsets.data());
  share_rows(sorters, [&](index_range own) {
    for (std::size_t row = own.first; row < own.last(); ++row) {
      const row_entry<T>* entry = dealt.data() + starts[row];
      for (std::size_t i = offsets[row]; i < offsets[row + 1]; ++i, ++entry) {
        result.column_indices.data()[i] = entry->column;
        result.values.data()[i] = entry->value;
      }
    }
  });
  return result;
}

}  // namespace heddle::detail
