// Histograms of integers, where the value is the bin.
//
// Each call overwrites `counts` and drops samples that fall in no bin. On the CUDA back end it enqueues its work and
// returns. Samples are integers of 8 to 64 bits; counts are integers of 32 or 64 bits, wide enough for every sample to
// land in one bin.
#pragma once

#include <cstddef>

#include <heddle/any_span.hpp>
#include <heddle/buffer.hpp>
#include <heddle/context.hpp>
#include <heddle/count_span.hpp>
#include <heddle/count_strategy.hpp>
#include <heddle/view.hpp>

namespace heddle {

using histogram_strategy = count_strategy;
using histogram_options = count_options;

/// Row-major counts: a `matrix_view`, or a flat range that stands for 256 x 256.
struct count_matrix {
  static constexpr std::size_t default_side = 256;

  template <counter Count, class Extents>
    requires(Extents::rank() == 2)
  count_matrix(cuda::std::mdspan<Count, Extents> matrix)
      : bins(span<Count>(matrix.data_handle(), matrix.size())), rows(matrix.extent(0)), columns(matrix.extent(1)) {}

  template <contiguous Range>
    requires counter<element_of<Range>>
  count_matrix(Range&& flat) : bins(flat) {
    if (bins.size() != rows * columns) {
      throw argument_error("counts has ", bins.size(), " elements, not the ", rows * columns,
                           " of 256 x 256 bins; give another shape with heddle::as_matrix(counts, rows, columns)");
    }
  }

  count_span bins;
  std::size_t rows = default_side;
  std::size_t columns = default_side;
};

/// `counts[k]` becomes the number of `keys` equal to k.
void bincount(const context& ctx, any_span keys, count_span counts, const histogram_options& options = {});

/// `counts[i][j]` becomes the number of places where `a` holds i and `b` holds j. `a` and `b` agree in length and type.
void histogram2d(const context& ctx, any_span a, any_span b, count_matrix counts,
                 const histogram_options& options = {});

}  // namespace heddle
