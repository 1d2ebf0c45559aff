// The check that a workload or a primitive makes of its arguments' memory, before it writes anything.
#pragma once

#include <cstddef>
#include <initializer_list>
#include <string_view>

#include <heddle/context.hpp>
#include <heddle/view.hpp>

namespace heddle {

/// An argument's memory, with the name that an error gives it.
struct named_bytes {
  std::string_view name;
  const void* data;
  std::size_t size;
};

/// Of a container or a span. Matrices, scalars and spans of a run-time type have a `bytes(name)` of their own.
template <contiguous Range>
named_bytes bytes_of(std::string_view name, const Range& range) {
  return {name, as_span(range).data(), as_span(range).size_bytes()};
}

/// Throws `argument_error` if the back end cannot reach an argument, or if an output overlaps any other.
void check_memory(const context& ctx, std::initializer_list<named_bytes> inputs,
                  std::initializer_list<named_bytes> outputs = {});

namespace detail {
void require_disjoint(const named_bytes& first, const named_bytes& second);
}

}  // namespace heddle
