// Reads a tile of samples from arrays whose type and strides are run-time values.
//
// Types cost a branch per tile, not a kernel each. So one kernel per strategy serves every mix of types and views.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstring>

#include <heddle/any_span.hpp>
#include <heddle/detail/arithmetic.hpp>
#include <heddle/detail/divider.hpp>
#include <heddle/detail/host_device.hpp>
#include <heddle/primitives/cpu/key_stream.hpp>
#include <heddle/primitives/samples.hpp>

namespace heddle::detail {

/// Strides count elements. An array that serves every image has an image stride of 0.
struct strided_array {
  const void* data;
  element_type type;
  std::size_t column_stride;
  std::size_t row_stride;
  std::size_t image_stride;
};

/// One level of a sample's index. Within a tile, 32 bits do: only the distance to the level's end matters.
struct index_level {
  index_level() = default;
  explicit index_level(std::size_t size)
      : far(std::max<std::size_t>(size, 1)),
        near(static_cast<std::uint32_t>(std::clamp<std::size_t>(size, 1, 1U << 31))) {}

  HEDDLE_HOST_DEVICE std::size_t size() const { return far.divisor(); }

  /// The place, in terms of `near`, that is as far from the end.
  HEDDLE_HOST_DEVICE std::uint32_t near_place(std::size_t place) const {
    return size() - place < near.divisor() ? near.divisor() - static_cast<std::uint32_t>(size() - place) : 0;
  }

  divider<std::uint64_t> far;
  divider<std::uint32_t> near;
};

/// Samples are numbered by image, row and column.
struct sample_shape {
  index_level columns;
  index_level rows;
};

/// The samples that a `tile_request` asks of a `batched_column`.
template <int Stride, int Items>
class tile_window {
 public:
  HEDDLE_INLINE tile_window(const sample_shape& shape, const tile_request& request) : shape_(shape), request_(request) {
    const auto [line, column] = shape.columns.far(request.first);
    const auto [image, row] = shape.rows.far(line);
    image_ = image;
    row_ = row;
    column_ = column;
    is_in_one_row_ = request.last_offset + 1 >= Stride * Items && column + Stride * Items <= shape.columns.size();
  }

  /// Sets each result to its sample's image times `factor`.
  HEDDLE_INLINE void scaled_images(std::uint32_t factor, std::uint32_t (&results)[Items]) const {
    const auto image = static_cast<std::uint32_t>(image_);
    HEDDLE_UNROLL
    for (std::uint32_t& result : results) result = image * factor;
    if (is_in_one_row_ || factor == 0) return;
    for_each_step([&](int i, step to) { results[i] = (image + to.images) * factor; });
  }

  /// The bits of elements of up to 4 bytes; integers are extended by their sign.
  HEDDLE_INLINE void load(const strided_array& array, std::uint32_t (&bits)[Items]) const {
    const bool is_signed = array.type.kind == number_kind::signed_integer;
    if (array.type.bytes == 4) {
      load_as<std::uint32_t>(array, bits);
    } else if (array.type.bytes == 2) {
      is_signed ? load_as<std::int16_t>(array, bits) : load_as<std::uint16_t>(array, bits);
    } else {
      is_signed ? load_as<std::int8_t>(array, bits) : load_as<std::uint8_t>(array, bits);
    }
  }

  /// Calls `visitor(value_of)`, where `value_of(i)` is item i as a double, for elements that `load` has read.
  template <class Visitor>
  HEDDLE_INLINE static void with_values(element_type type, const std::uint32_t (&bits)[Items], Visitor visitor) {
    if (type.kind == number_kind::floating_point) {
      visitor([&](int i) -> double { return bits_as<float>(bits[i]); });
    } else {
      // Puts the bits, as an offset from the type's least value, under a large exponent. Conversions are slower.
      const std::uint32_t sign = type.kind == number_kind::signed_integer ? 1U << 31 : 0;
      const std::uint64_t zero = 0x4330'0000'0000'0000 | std::uint64_t{sign};
      visitor([&](int i) { return bits_as<double>(zero ^ bits[i]) - bits_as<double>(zero); });
    }
  }

  /// The same for elements of 8 bytes, which it reads itself.
  template <class Visitor>
  HEDDLE_INLINE void with_wide_values(const strided_array& array, Visitor visitor) const {
    std::uint64_t bits[Items];
    load_as<std::uint64_t>(array, bits);
    if (array.type.kind == number_kind::signed_integer) {
      HEDDLE_UNROLL
      for (auto& item : bits) item = bits_as<std::uint64_t>(static_cast<double>(static_cast<std::int64_t>(item)));
    } else if (array.type.kind == number_kind::unsigned_integer) {
      HEDDLE_UNROLL
      for (auto& item : bits) item = bits_as<std::uint64_t>(static_cast<double>(item));
    }
    visitor([&](int i) { return bits_as<double>(bits[i]); });
  }

 private:
  /// How far a sample is from the tile's first, and how many rows and images end between the two.
  struct step {
    std::uint32_t samples;
    std::uint32_t rows;
    std::uint32_t images;
  };

  template <class Visitor>
  HEDDLE_INLINE void for_each_step(Visitor visit) const {
    std::uint32_t offset = request_.offset;
#ifdef __CUDA_ARCH__
    asm volatile("" : "+r"(offset));  // or the steps would be held in registers from one array to the next
#endif
    const std::uint32_t column = shape_.columns.near_place(column_);
    const std::uint32_t row = shape_.rows.near_place(row_);
    HEDDLE_UNROLL
    for (int i = 0; i < Items; ++i) {
      const std::uint32_t samples =
          offset + i * Stride < request_.last_offset ? offset + i * Stride : request_.last_offset;
      const std::uint32_t rows = shape_.columns.near(column + samples).quotient;
      visit(i, step{samples, rows, shape_.rows.near(row + rows).quotient});
    }
  }

  template <class T>
  HEDDLE_INLINE static T read(const T* element) {
#ifdef __CUDA_ARCH__
    return __ldg(element);
#else
    T bits;
    memcpy(&bits, element, sizeof(T));  // the element may be a float
    return bits;
#endif
  }

  /// A CPU's prefetcher falls behind while a tile is being binned. A GPU has other warps to run.
  template <class T>
  HEDDLE_INLINE static void prefetch_after([[maybe_unused]] const T* tile) {
#ifndef __CUDA_ARCH__
    prefetch_ahead(tile);
#endif
  }

  template <class T, class Bits>
  HEDDLE_INLINE void load_as(const strided_array& array, Bits (&bits)[Items]) const {
    const T* const first = static_cast<const T*>(array.data) +
                           (image_ * array.image_stride + row_ * array.row_stride + column_ * array.column_stride);
    if (is_in_one_row_ && array.column_stride == 1) {
      const T* const own = first + request_.offset;
      HEDDLE_UNROLL
      for (int i = 0; i < Items; ++i) bits[i] = static_cast<Bits>(read(own + i * Stride));
      prefetch_after(first);
      return;
    }
    // Modulo 2^64, as the gaps may be negative.
    const std::size_t row_gap = array.row_stride - shape_.columns.size() * array.column_stride;
    const std::size_t image_gap = array.image_stride - shape_.rows.size() * array.row_stride;
    for_each_step([&](int i, step to) {
      const std::size_t distance = to.samples * array.column_stride + to.rows * row_gap + to.images * image_gap;
      bits[i] = static_cast<Bits>(read(first + static_cast<std::ptrdiff_t>(distance)));
    });
  }

  const sample_shape& shape_;
  tile_request request_;
  std::size_t image_;
  std::size_t row_;
  std::size_t column_;
  bool is_in_one_row_;
};

}  // namespace heddle::detail
