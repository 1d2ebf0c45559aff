#include "io/array.hpp"

#include <algorithm>
#include <cstring>

namespace heddle::io {
namespace {

/// Copies elements of any type, `stride` elements apart, to consecutive places.
void gather(const std::byte* from, std::size_t stride, std::size_t count, std::size_t element_bytes, std::byte* to) {
  const auto copy = [=](auto bytes) {
    for (std::size_t i = 0; i < count; ++i) std::memcpy(to + i * bytes, from + i * stride * bytes, bytes);
  };
  // A size that the compiler knows turns memcpy into one move.
  switch (element_bytes) {
    case 1: return copy(std::integral_constant<std::size_t, 1>());
    case 2: return copy(std::integral_constant<std::size_t, 2>());
    case 4: return copy(std::integral_constant<std::size_t, 4>());
    case 8: return copy(std::integral_constant<std::size_t, 8>());
    default: return copy(element_bytes);
  }
}

void convert(any_span parts, double* to) {
  visit(parts.type(), [&]<class T>(T) { std::copy_n(parts.as<T>().data(), parts.size(), to); });
}

}  // namespace

std::string to_string(const shape& extents) {
  std::string text;
  for (const std::size_t extent : extents) text.append(text.empty() ? "" : " x ").append(std::to_string(extent));
  return extents.empty() ? "1" : text;
}

array make_array(element_type type, io::shape extents) {
  std::size_t bytes = type.bytes;
  for (const std::size_t extent : extents) bytes *= extent;
  return {type, std::move(extents), bulk_array<std::byte>(bytes)};
}

void require_real(const path& file, const array& data) {
  if (data.type.kind == number_kind::complex) throw file_error(file, "it holds complex numbers, not real ones");
}

void require_column(const path& file, std::size_t number, std::size_t columns) {
  if (number < 1 || number > columns) {
    throw file_error(file, "it has no column ", number, "; its columns are numbered from 1 to ", columns);
  }
}

any_span parts_of(any_span elements) {
  if (elements.type().kind != number_kind::complex) return elements;
  return {elements.data(), 2 * elements.size(), {number_kind::floating_point, elements.type().bytes / 2}};
}

std::vector<double> to_doubles(any_span elements) {
  std::vector<double> values(parts_of(elements).size());
  convert(parts_of(elements), values.data());
  return values;
}

void widen_to_double(array& data) {
  const element_type type = data.type.kind == number_kind::complex ? complex_doubles : element_type_of<double>;
  if (data.type == type) return;
  array wide = make_array(type, data.shape);
  convert(parts_of(data.elements()), wide.as<double>().data());
  data.type = type;
  data.bytes = std::move(wide.bytes);
}

void make_row_major(array& data) {
  if (!std::exchange(data.is_column_major, false) || data.bytes.size() == 0) return;
  array reordered = make_array(data.type, data.shape);
  const std::size_t bytes = data.type.bytes;
  const std::size_t length = data.shape.back();
  const std::size_t rows = data.elements().size() / length;
  for (std::size_t row = 0; row < rows; ++row) {
    // The row's indices, with their significance reversed, say where it starts.
    std::size_t start = 0;
    for (std::size_t axis = data.shape.size() - 1, rest = row; axis-- > 0; rest /= data.shape[axis]) {
      start = start * data.shape[axis] + rest % data.shape[axis];
    }
    gather(&data.bytes[start * bytes], rows, length, bytes, &reordered.bytes[row * length * bytes]);
  }
  data = std::move(reordered);
}

array column_of(const array& table, std::size_t column) {
  const std::size_t rows = table.shape[0];
  array result = make_array(table.type, {rows});
  if (rows == 0) return result;
  gather(&table.bytes[column * (table.is_column_major ? rows : 1) * table.type.bytes],
         table.is_column_major ? 1 : table.shape[1], rows, table.type.bytes, result.bytes.data());
  return result;
}

}  // namespace heddle::io
