#include "io/array.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace heddle::io {

std::string to_string(const shape& extents) {
  return extents.empty() ? "1" : fmt::format("{}", fmt::join(extents, " x "));
}

any_span parts_of(any_span elements) {
  if (elements.type().kind != number_kind::complex) return elements;
  return {elements.data(), 2 * elements.size(), {number_kind::floating_point, elements.type().bytes / 2}};
}

std::vector<double> to_doubles(any_span elements) {
  const any_span parts = parts_of(elements);
  return visit(parts.type(),
               [&]<class T>(T) { return std::vector<double>(parts.as<T>().begin(), parts.as<T>().end()); });
}

array array_of(const std::vector<double>& values, io::shape extents) {
  const auto* bytes = reinterpret_cast<const std::byte*>(values.data());
  return {element_type_of<double>, std::move(extents), {bytes, bytes + values.size() * sizeof(double)}};
}

}  // namespace heddle::io
