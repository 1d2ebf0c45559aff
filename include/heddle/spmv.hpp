// Sparse matrix times vector: y = alpha A x + beta y.
//
// On the CUDA back end a product enqueues its work and returns. It reads nothing back, so it trusts the matrix's
// structure: `check_csr` tests that, and a plan always does.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <type_traits>

#include <heddle/context.hpp>
#include <heddle/scalar.hpp>
#include <heddle/sparse.hpp>
#include <heddle/strategy.hpp>
#include <heddle/view.hpp>

namespace heddle {

enum class spmv_strategy : std::uint8_t {
  segmented,
  thread_per_row,
  lanes_per_row,
  warp_per_row,
  sort,
  privatized,
  atomic,
  serial,
  automatic
};

template <>
inline constexpr auto strategies<spmv_strategy> = std::to_array<strategy_info<spmv_strategy>>({
    {spmv_strategy::segmented, "segmented", "a segmented reduce, balanced by entries"},
    {spmv_strategy::thread_per_row, "thread_per_row", "a thread sums each row"},
    {spmv_strategy::lanes_per_row, "lanes_per_row", "2 to 16 lanes sum each row, by the mean row length"},
    {spmv_strategy::warp_per_row, "warp_per_row", "a warp sums each row"},
    {spmv_strategy::sort, "sort", "the products are sorted by their place in y, then summed"},
    {spmv_strategy::privatized, "privatized", "copies of y private to a warp or thread, merged in a fixed order"},
    {spmv_strategy::atomic, "atomic", "each product is added to y by an atomic", false},
    {spmv_strategy::serial, "serial", "one CPU thread adds each product to y in turn"},
    {spmv_strategy::automatic, "automatic", "the fastest reproducible one that has no cliff"},
});

/// Whether the entries of each element of y lie together, as in a CSR product that is not transposed.
enum class entry_order : std::uint8_t { by_row, scattered };

/// What `automatic` runs.
spmv_strategy choose_spmv_strategy(const hardware& on, entry_order order, std::size_t entries, std::size_t y_size,
                                   std::size_t value_bytes);

template <class T>
struct spmv_options {
  scalar<T> alpha = 1;
  scalar<T> beta = 0;      ///< Where it is 0, y is not read.
  bool transpose = false;  ///< Multiply by A transposed.
  spmv_strategy strategy = spmv_strategy::automatic;
};

/// Complex matrices have only the segmented strategy, without `transpose`.
template <real_or_complex T, sparse_offset Offset>
void spmv(const context& ctx, const csr_view<T, Offset>& matrix, array_ref<const T> x, array_ref<T> y,
          const spmv_options<std::type_identity_t<T>>& options = {});

template <real T>
void spmv(const context& ctx, const coo_view<T>& matrix, array_ref<const T> x, array_ref<T> y,
          const spmv_options<std::type_identity_t<T>>& options = {});

struct plan_options {
  bool transpose = false;  ///< Plan the product with A transposed.
};

/// How a plan holds its matrix.
struct plan_layout {
  std::size_t diagonal_entries = 0;  ///< On diagonals or columns that their rows share, with no index each.
  std::size_t streamed_entries = 0;  ///< The rest, in row order.
  std::size_t wide_entries = 0;      ///< Those of the rest that need 24 or 32 bits for their column, not 16 or none.
  std::size_t cached_columns = 0;    ///< Elements of x that are kept in shared memory.
  std::size_t value_table_size = 0;  ///< If not 0, each value is a byte that indexes a table of this size.
  std::size_t bytes = 0;
};

template <class T>
struct scaling {
  scalar<T> alpha = 1;
  scalar<T> beta = 0;  ///< Where it is 0, y is not read.
};

/// A matrix analysed once and stored, losslessly, in the form that multiplies fastest. It does not refer to the CSR
/// afterwards. Any number of streams may multiply by one plan at once.
template <real T>
class spmv_plan {
 public:
  /// Checks the matrix. Blocks.
  template <sparse_offset Offset>
  spmv_plan(const context& ctx, const csr_view<T, Offset>& matrix, const plan_options& options = {});

  spmv_plan(spmv_plan&&) noexcept;
  spmv_plan& operator=(spmv_plan&&) noexcept;
  ~spmv_plan();  // NOLINT(performance-trivially-destructible): it owns its state

  /// Takes new values from a matrix with the same pattern, and refuses any other. Blocks. A graph that captured a
  /// product with this plan must be captured again.
  template <sparse_offset Offset>
  void update_values(const csr_view<T, Offset>& matrix);

  /// The lengths of y and of x.
  std::size_t rows() const;
  std::size_t columns() const;

  plan_layout layout() const;

  /// What `spmv(ctx, plan, ...)` calls.
  void multiply(const context& ctx, span<const T> x, span<T> y, const scaling<T>& factors) const;

 private:
  struct state;
  std::unique_ptr<state> state_;
};

template <real T>
void spmv(const context& ctx, const spmv_plan<T>& plan, array_ref<const T> x, array_ref<T> y,
          const scaling<std::type_identity_t<T>>& factors = {}) {
  plan.multiply(ctx, x, y, factors);
}

}  // namespace heddle
