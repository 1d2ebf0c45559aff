// The alpha and beta of y = alpha A x + beta y.
#pragma once

#include <type_traits>

#include <heddle/detail/host_device.hpp>
#include <heddle/named_bytes.hpp>

namespace heddle {

/// A value, or a pointer to one in the back end's memory, which is read when the work runs.
template <class T>
class scalar {
 public:
  template <class Value>
    requires(!std::is_pointer_v<Value> && std::is_constructible_v<T, Value>)
  HEDDLE_HOST_DEVICE constexpr scalar(const Value& value) : value_(static_cast<T>(value)) {}

  HEDDLE_HOST_DEVICE constexpr scalar(const T* pointer) : pointer_(pointer) {}

  HEDDLE_HOST_DEVICE T get() const { return pointer_ != nullptr ? *pointer_ : value_; }

  /// Null if it is a value.
  const T* pointer() const { return pointer_; }

  named_bytes bytes(std::string_view name) const { return {name, pointer_, pointer_ != nullptr ? sizeof(T) : 0}; }

 private:
  T value_{};
  const T* pointer_ = nullptr;
};

/// The output functor of a product: y[i] = alpha sum + beta y[i]. Where beta is 0, y is not read.
template <class T>
struct scale_into {
  T* y;
  scalar<T> alpha = 1;
  scalar<T> beta = 0;

  /// beta y[i]
  template <class Index>
  HEDDLE_HOST_DEVICE T kept(Index i) const {
    const T factor = beta.get();
    return factor == T{} ? T{} : factor * y[i];
  }

  template <class Index>
  HEDDLE_HOST_DEVICE void operator()(Index i, const T& sum) const {
    y[i] = alpha.get() * sum + kept(i);
  }

  named_bytes bytes(std::size_t results) const { return {"y", y, results * sizeof(T)}; }
};

}  // namespace heddle
