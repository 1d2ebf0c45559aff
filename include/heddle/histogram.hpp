// Histograms in one to four dimensions, plain or weighted.
//
// Samples are integers of 8 to 64 bits, floats or doubles. Counts are integers of 32 or 64 bits, wide enough for every
// sample to land in one bin. On the CUDA back end each call enqueues its work and returns.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include <heddle/any_span.hpp>
#include <heddle/axis.hpp>
#include <heddle/buffer.hpp>
#include <heddle/context.hpp>
#include <heddle/count_span.hpp>
#include <heddle/count_strategy.hpp>
#include <heddle/sample_view.hpp>
#include <heddle/scatter_strategy.hpp>
#include <heddle/view.hpp>
#include <heddle/weighted_sum.hpp>

namespace heddle {

using histogram_strategy = count_strategy;
using weighted_strategy = scatter_strategy;

template <class Strategy>
struct basic_histogram_options {
  Strategy strategy = Strategy::automatic;

  /// If set, receives the number of samples that were not masked out but fell in no bin. It points into the back end's
  /// memory.
  std::uint64_t* dropped = nullptr;

  /// Adds to the output, and to `dropped`, instead of overwriting them. Counts must then be 64 bits wide.
  bool accumulate = false;

  /// Bytes or bools. Samples where it is 0 are left out.
  std::optional<sample_view> mask{};
};

using histogram_options = basic_histogram_options<histogram_strategy>;
using weighted_options = basic_histogram_options<weighted_strategy>;

struct dimension {
  sample_view samples;
  heddle::axis axis;
};

inline constexpr std::size_t max_dimensions = 4;

/// `counts` is row-major, with each dimension's `axis.extent()`. The dimensions' samples may differ in type, but agree
/// in shape; a plain array suits any image of its size.
///
/// If any input is a batch, `counts` holds a histogram for each of its members. An input that is no batch serves them
/// all.
void histogram(const context& ctx, const std::vector<dimension>& dimensions, count_span counts,
               const histogram_options& options = {});

/// Sums each bin's `weights` in double, with their squares if the output has room for those.
void weighted_histogram(const context& ctx, const std::vector<dimension>& dimensions, const sample_view& weights,
                        array_ref<double> sums, const weighted_options& options = {});
void weighted_histogram(const context& ctx, const std::vector<dimension>& dimensions, const sample_view& weights,
                        array_ref<weighted_sum> sums, const weighted_options& options = {});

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

/// `counts[k]` becomes the number of `keys`, which are integers, equal to k.
void bincount(const context& ctx, any_span keys, count_span counts, const histogram_options& options = {});

/// `counts[i][j]` becomes the number of places where `a` holds i and `b` holds j. `a` and `b` agree in length and type.
void histogram2d(const context& ctx, any_span a, any_span b, count_matrix counts,
                 const histogram_options& options = {});

}  // namespace heddle
