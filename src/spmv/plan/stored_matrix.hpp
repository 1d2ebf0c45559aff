// What a plan keeps its matrix in. The matrices given here are checked, and already transposed if the plan is.
#pragma once

#include <cstdint>
#include <memory>

#include <heddle/spmv.hpp>

namespace heddle::detail {

using wide_pattern = csr_pattern<std::int64_t>;

template <class T>
using wide_csr = csr_view<T, std::int64_t>;

template <class T>
class stored_matrix {
 public:
  virtual ~stored_matrix() = default;

  /// Leaves the old values in place if it throws.
  virtual void set_values(const wide_csr<T>& matrix) = 0;
  virtual void multiply(const context& ctx, const T* x, const scale_into<T>& y) const = 0;
  virtual plan_layout layout() const = 0;
};

/// The CUDA back end's.
template <class T>
std::unique_ptr<stored_matrix<T>> compress(const context& ctx, const wide_csr<T>& matrix);

}  // namespace heddle::detail
