#pragma once

#include <cstddef>
#include <cstdint>

#include <heddle/buffer.hpp>

namespace heddle::detail {

/// Picks at most `capacity` of the most used columns to keep in shared memory, in rising order, or none if they would
/// serve too few gathers. Turns each of `columns` into a code: a cached column's place in that list, or else the column
/// plus the list's length. Blocks.
buffer<std::uint32_t> cache_columns(const context& ctx, span<std::uint32_t> columns, std::size_t column_count,
                                    std::size_t capacity);

}  // namespace heddle::detail
