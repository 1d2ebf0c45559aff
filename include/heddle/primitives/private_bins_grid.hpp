// How `scatter_privatized` lays its warps over the samples and the bins on a GPU.
#pragma once

#include <cstddef>
#include <cstdint>

#include <heddle/context.hpp>

namespace heddle::detail {

inline constexpr unsigned shared_scatter_warps = 32;
inline constexpr std::size_t shared_scatter_tile = 256;  ///< Samples that a warp takes at a time.

/// Bins that do not fit in shared memory are cut into slices, and each slice's blocks read all of the samples.
struct private_bins_grid {
  unsigned slices;
  std::uint32_t slice_size;
  unsigned blocks;  ///< For each slice.
  unsigned warps;   ///< Of a block, that have a copy of its slice.
};

/// How many bins a GPU's shared memories hold between them.
std::size_t most_private_bins(const hardware& on, std::size_t bin_bytes);

/// Throws `unsupported_error` if there are more.
private_bins_grid plan_private_bins(const hardware& on, std::size_t samples, std::size_t bins, std::size_t bin_bytes);

}  // namespace heddle::detail
