// The input of a histogram: numbers of any type, as an array, a strided image, or a batch of either.
#pragma once

#include <cstddef>
#include <type_traits>

#include <heddle/any_span.hpp>
#include <heddle/view.hpp>

namespace heddle {

struct sample_view {
  /// Strides count elements.
  struct level {
    std::size_t size = 1;
    std::size_t stride = 0;
  };

  sample_view(any_span array) : data(array.data()), type(array.type()), columns{array.size(), 1} {}

  template <contiguous Range>
    requires number<element_of<const Range>>
  sample_view(const Range& array) : sample_view(any_span(array)) {}

  /// Rank 1 is an array, rank 2 an image, and rank 3 a batch of images. Any strides will do.
  template <number T, class Extents, class Layout>
    requires(Extents::rank() >= 1 && Extents::rank() <= 3)
  sample_view(cuda::std::mdspan<T, Extents, Layout> view)
      : data(view.data_handle()), type(element_type_of<std::remove_const_t<T>>), is_batch(Extents::rank() == 3) {
    level* const levels[] = {&images, &rows, &columns};
    for (std::size_t i = 0; i < Extents::rank(); ++i) {
      *levels[3 - Extents::rank() + i] = {static_cast<std::size_t>(view.extent(i)),
                                          static_cast<std::size_t>(view.stride(i))};
    }
  }

  /// Of one image.
  std::size_t size() const { return rows.size * columns.size; }

  const void* data;
  element_type type;
  bool is_batch = false;
  level images{};
  level rows{};
  level columns{};
};

/// Cuts an array into `count` equal ones, each of which gets a histogram of its own.
sample_view as_batch(const sample_view& array, std::size_t count);

/// Views an array, or each one of a batch, as an image whose rows start `pitch` elements apart.
sample_view as_pitched(const sample_view& array, std::size_t rows, std::size_t columns, std::size_t pitch);

/// A rectangle of an image, or of each one of a batch.
sample_view crop(const sample_view& image, std::size_t top, std::size_t left, std::size_t rows, std::size_t columns);

/// A batch of every window of an image that is `columns` wide, from left to right.
sample_view sliding_windows(const sample_view& image, std::size_t columns);

}  // namespace heddle
