// An associative operator with its identity, and the common ones.
#pragma once

#include <type_traits>

#include <cuda/std/functional>
#include <cuda/std/limits>

#include <heddle/detail/host_device.hpp>
#include <heddle/named_bytes.hpp>

namespace heddle {

template <class T, class Operator>
struct reduction {
  using value_type = T;

  T identity;
  Operator combine;
};

template <class T, class Operator>
reduction(T, Operator) -> reduction<T, Operator>;

namespace detail {

template <class T>
struct term_type {
  using type = T;
};

template <class T>
  requires requires { typename T::term; }
struct term_type<T> {
  using type = typename T::term;
};

}  // namespace detail

/// What a scatter holds of a value until it is first combined. That is `T`, unless `T` names a smaller `term` that it
/// is made from; a default term must then make the identity.
template <class T>
using term_of = typename detail::term_type<T>::type;

template <class T, class Operator>
term_of<T> identity_term([[maybe_unused]] const reduction<T, Operator>& reduce) {
  if constexpr (std::is_same_v<term_of<T>, T>) {
    return reduce.identity;
  } else {
    return {};
  }
}

struct lesser {
  template <class T>
  HEDDLE_HOST_DEVICE T operator()(const T& a, const T& b) const {
    return b < a ? b : a;
  }
};

template <class T>
constexpr reduction<T, cuda::std::plus<>> sum_of() {
  return {T{}, {}};
}

/// Infinity, if `T` has it.
template <class T>
HEDDLE_HOST_DEVICE constexpr T greatest() {
  using limits = cuda::std::numeric_limits<T>;
  return limits::has_infinity ? limits::infinity() : limits::max();
}

template <class T>
constexpr reduction<T, lesser> minimum_of() {
  return {greatest<T>(), {}};
}

/// An output functor that stores result i in `to[i]`.
template <class T>
struct store_to {
  T* to;

  template <class Index>
  HEDDLE_HOST_DEVICE void operator()(Index index, const T& value) const {
    to[index] = value;
  }

  named_bytes bytes(std::size_t results) const { return {"the output", to, results * sizeof(T)}; }
};

template <class T>
store_to(T*) -> store_to<T>;

namespace detail {

/// What an output functor writes, if it says.
template <class Output>
named_bytes bytes_written([[maybe_unused]] const Output& output, [[maybe_unused]] std::size_t results) {
  if constexpr (requires { named_bytes{output.bytes(results)}; }) {
    return output.bytes(results);
  } else {
    return {};
  }
}

}  // namespace detail

}  // namespace heddle
