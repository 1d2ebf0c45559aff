// Checks of a sparse matrix's structure.
#include <limits>

#include <heddle/sparse.hpp>

#include "primitives/reduce.hpp"
#include "spmv/strategies.hpp"

namespace heddle {
namespace detail {
namespace {

struct is_out_of_range {
  const std::int32_t* indices;
  std::uint32_t size;

  HEDDLE_HOST_DEVICE bool operator()(std::int64_t i) const { return static_cast<std::uint32_t>(indices[i]) >= size; }
};

template <class Offset>
struct has_bad_end {
  const Offset* offsets;
  std::int64_t entries;

  HEDDLE_HOST_DEVICE bool operator()(std::int64_t row) const {
    return offsets[row + 1] < offsets[row] || offsets[row + 1] > entries;
  }
};

std::size_t first_out_of_range(const context& ctx, span<const std::int32_t> indices, std::size_t size) {
  const is_out_of_range is_bad{indices.data(), static_cast<std::uint32_t>(size)};
  return with_executor(ctx, [&](const auto& exec) { return find_first(exec, indices.size(), is_bad); });
}

}  // namespace

void check_sides(std::size_t rows, std::size_t columns) {
  if (rows > max_sparse_side || columns > max_sparse_side) {
    throw argument_error("the matrix is ", rows, " x ", columns, "; the limit on each side is ", max_sparse_side);
  }
}

void check_per_entry(std::string_view name, std::size_t size, std::size_t entries) {
  if (size != entries) throw argument_error(name, " has ", size, " elements but column_indices has ", entries);
}

void check_vectors(std::size_t rows, std::size_t columns, std::size_t x_size, std::size_t y_size) {
  if (x_size != columns) throw argument_error("x has ", x_size, " elements but the product needs ", columns);
  if (y_size != rows) throw argument_error("y has ", y_size, " elements but the product needs ", rows);
}

template <sparse_offset Offset>
void check_lengths(const csr_pattern<Offset>& matrix) {
  check_sides(matrix.rows, matrix.columns);
  const std::size_t entries = matrix.column_indices.size();
  if (matrix.row_offsets.size() != matrix.rows + 1) {
    throw argument_error("row_offsets has ", matrix.row_offsets.size(), " elements but ", matrix.rows, " rows need ",
                         matrix.rows + 1);
  }
  if (entries > std::numeric_limits<Offset>::max()) throw argument_error(entries, " entries need 64-bit row_offsets");
}

void check_coo_indices(const context& ctx, std::string_view side, span<const std::int32_t> indices, std::size_t size) {
  const std::size_t entry = first_out_of_range(ctx, indices, size);
  if (entry == indices.size()) return;
  throw argument_error("entry ", entry, " is in ", side, " ", read(ctx, indices, entry), ", but there are ", size, " ",
                       side, "s");
}

template void check_lengths(const csr_pattern<std::int32_t>&);
template void check_lengths(const csr_pattern<std::int64_t>&);

}  // namespace detail

template <sparse_offset Offset>
void check_csr(const context& ctx, const csr_pattern<Offset>& matrix) {
  using namespace detail;
  check_lengths(matrix);
  check_memory(ctx, {bytes_of("row_offsets", matrix.row_offsets), bytes_of("column_indices", matrix.column_indices)});
  const auto entries = static_cast<std::int64_t>(matrix.column_indices.size());
  const auto offset = [&](std::size_t row) { return read(ctx, matrix.row_offsets, row); };
  if (offset(0) != 0) throw argument_error("row 0 starts at offset ", offset(0), ", not 0");

  // The rows before the first with a bad end are sound, so a bad column among them can be traced to its row.
  const has_bad_end<Offset> is_bad{matrix.row_offsets.data(), entries};
  const std::size_t sound_rows =
      with_executor(ctx, [&](const auto& exec) { return find_first(exec, matrix.rows, is_bad); });
  const Offset sound_entries = offset(sound_rows);
  const auto entry =
      static_cast<Offset>(first_out_of_range(ctx, matrix.column_indices.first(sound_entries), matrix.columns));
  if (entry < sound_entries) {
    const std::size_t row =
        first_where(std::size_t{0}, sound_rows, [&](std::size_t r) { return offset(r + 1) > entry; });
    throw argument_error("row ", row, " has an entry in column ", read(ctx, matrix.column_indices, entry),
                         ", but there are ", matrix.columns, " columns");
  }
  if (sound_rows < matrix.rows) {
    throw argument_error("row ", sound_rows, " runs from offset ", sound_entries, " to ", offset(sound_rows + 1),
                         ", in a matrix of ", entries, " entries");
  }
  if (sound_entries != entries) {
    throw argument_error("the last row ends at offset ", sound_entries, ", but there are ", entries, " entries");
  }
}

template void check_csr(const context&, const csr_pattern<std::int32_t>&);
template void check_csr(const context&, const csr_pattern<std::int64_t>&);

}  // namespace heddle
