// An array as a file holds it.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include <heddle/any_span.hpp>

namespace heddle::io {

using shape = std::vector<std::size_t>;

/// Such as "512 x 512".
std::string to_string(const shape& extents);

/// Row-major, in the machine's byte order.
struct array_view {
  any_span elements;
  io::shape shape;
};

struct array {
  element_type type;
  io::shape shape;
  std::vector<std::byte> bytes;

  any_span elements() const { return {bytes.data(), bytes.size() / type.bytes, type}; }
};

/// Complex elements as twice as many real ones; any others as they are.
any_span parts_of(any_span elements);

/// The parts of the elements, converted.
std::vector<double> to_doubles(any_span elements);

array array_of(const std::vector<double>& values, io::shape extents);

}  // namespace heddle::io
