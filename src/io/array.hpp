// An array as a file holds it.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include <heddle/any_span.hpp>

#include "io/bulk_array.hpp"
#include "io/file.hpp"

namespace heddle::io {

using shape = std::vector<std::size_t>;

/// A side may be this long in any file, and longer only if the file has the data for it. So a tiny file cannot ask for
/// gigabytes of offsets and vectors.
inline constexpr std::size_t free_side = std::size_t{1} << 24;

inline constexpr element_type complex_doubles{number_kind::complex, 2 * sizeof(double)};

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
  bulk_array<std::byte> bytes;
  bool is_column_major = false;

  any_span elements() const { return {bytes.data(), bytes.size() / type.bytes, type}; }

  /// The bytes as `T`, to write to.
  template <class T>
  span<T> as() {
    return {reinterpret_cast<T*>(bytes.data()), bytes.size() / sizeof(T)};
  }
};

/// Its elements are uninitialised.
array make_array(element_type type, io::shape extents);

/// Throws if `data`, which came from `file`, is complex.
void require_real(const path& file, const array& data);

/// Throws unless a table with this many columns has one of this number, from 1.
void require_column(const path& file, std::size_t number, std::size_t columns);

/// Complex elements as twice as many real ones; any others as they are.
any_span parts_of(any_span elements);

/// The parts of the elements, converted.
std::vector<double> to_doubles(any_span elements);

/// To float64, or to complex128 if complex.
void widen_to_double(array& data);

void make_row_major(array& data);

/// Of a table in either order, from 0.
array column_of(const array& table, std::size_t column);

}  // namespace heddle::io
