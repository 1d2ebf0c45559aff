#pragma once

#include <array>

#include <heddle/context.hpp>
#include <heddle/strategy.hpp>
#include <heddle/view.hpp>

enum class hit_strategy : std::uint8_t { sort, atomic };

template <>
inline constexpr auto heddle::strategies<hit_strategy> = std::to_array<heddle::strategy_info<hit_strategy>>({
    {hit_strategy::sort, "sort", "a stable sort by pixel, then the head of each run"},
    {hit_strategy::atomic, "atomic", "an atomic minimum for each hit"},
});

/// `firsts[256 * y + x]` becomes the index of the first hit on that pixel of a detector, or UINT32_MAX.
void first_hits(const heddle::context& ctx, heddle::array_ref<const std::uint8_t> y,
                heddle::array_ref<const std::uint8_t> x, heddle::array_ref<std::uint32_t> firsts,
                hit_strategy strategy);
