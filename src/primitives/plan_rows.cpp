#include <algorithm>
#include <bit>
#include <optional>

#include <heddle/detail/arithmetic.hpp>
#include <heddle/primitives/row_plan.hpp>

namespace heddle::detail {
namespace {

using step = row_plan::step;

constexpr std::size_t threads = row_threads;
constexpr std::size_t warp_lanes = 32;
constexpr std::size_t sector_bytes = 32;

/// A split costs a second launch, which pays once a thread would otherwise take this many steps.
constexpr std::size_t least_steps_to_split = 8;

/// Further waves of blocks even out their ends, but make more results to reduce.
constexpr std::size_t wave_bytes = std::size_t{48} << 20;

struct patch_choice {
  step kind;
  std::size_t rows;
  std::size_t columns;

  std::size_t tiles(const matrix_shape& shape) const { return ceil_div(shape.rows, rows * row_plan::rows_of(kind)); }
};

patch_choice along_rows(const matrix_shape& shape, std::size_t element_bytes, std::size_t multiprocessors) {
  // L1 gathers the shortest rows for a thread each.
  const std::size_t width = shape.columns;
  if (width <= 4) return {width <= 2 ? step::tall : step::wide, threads, 1};

  // Whole rows side by side. Their terms have to fit in shared memory.
  if (width <= threads / 2) {
    const patch_choice narrow{step::narrow, threads / width, width};
    if (element_bytes <= sizeof(double) && narrow.tiles(shape) >= multiprocessors) return narrow;
    const std::size_t columns = ceil_div(width, row_plan::columns_of(step::wide));
    return {step::wide, std::min(threads / columns, std::max<std::size_t>(shape.rows / multiprocessors, 8)), columns};
  }

  // Long rows share what the transform looks up, if there are enough of them. Few take more threads each.
  for (const step kind : {step::wide, step::flat}) {
    const std::size_t useful =
        std::bit_ceil(std::clamp(ceil_div(width, row_plan::columns_of(kind)), warp_lanes, threads));
    for (std::size_t columns = warp_lanes; columns <= useful; columns *= 2) {
      const patch_choice choice{kind, threads / columns, columns};
      if (choice.tiles(shape) >= (columns < useful ? 16 : 1) * multiprocessors) return choice;
    }
  }
  return {shape.rows > 1 && width > 16 * threads * least_steps_to_split ? step::wide : step::flat, 1, threads};
}

patch_choice down_columns(const matrix_shape& shape, std::size_t element_bytes, std::size_t multiprocessors,
                          bool may_split) {
  const patch_choice tall{shape.columns <= 2 ? step::tall : step::wide, threads, 1};
  if (may_split && tall.tiles(shape) >= 6 * multiprocessors) return tall;

  // If the columns will be split anyway, the patch has all of the rows, or a run of two warps. Otherwise fewer rows
  // make more blocks.
  const std::size_t least_rows = std::max<std::size_t>(sector_bytes / element_bytes, 1);
  std::size_t rows = threads;
  if (may_split && shape.columns > 16 * (threads / least_rows) * least_steps_to_split) {
    rows = shape.rows <= threads / 2 ? shape.rows : 2 * warp_lanes;
  } else {
    while (rows > least_rows && ceil_div(shape.rows, rows) < 2 * multiprocessors &&
           shape.columns > 4 * (threads / rows))
      rows /= 2;
    rows = std::min(rows, shape.rows);
  }
  const bool is_short = may_split && shape.columns <= 4 * (threads / rows) && shape.rows >= 4 * rows * multiprocessors;
  return {is_short ? step::wide : step::flat, rows, threads / rows};
}

/// A matrix that one wave of blocks takes in a step waits on latency, and least with the least code and loads a thread.
std::optional<patch_choice> in_one_step(const matrix_shape& shape, std::size_t element_bytes,
                                        std::size_t multiprocessors) {
  const std::size_t columns = std::max<std::size_t>(ceil_div(shape.columns, row_plan::columns_of(step::brief)), 1);
  const std::size_t least_rows = shape.runs_by_row() ? 1 : std::max<std::size_t>(sector_bytes / element_bytes, 1);
  if (columns * least_rows > threads) return {};
  const patch_choice choice{step::brief, std::min(threads / columns, shape.rows), columns};
  if (choice.tiles(shape) > resident_row_blocks(sizeof(float)) * multiprocessors) return {};
  return choice;
}

patch_choice choose_patch(const matrix_shape& shape, std::size_t element_bytes, std::size_t multiprocessors,
                          bool may_split) {
  if (const auto brief = may_split ? in_one_step(shape, element_bytes, multiprocessors) : std::nullopt) return *brief;
  if (!shape.runs_by_row()) return down_columns(shape, element_bytes, multiprocessors, may_split);
  return may_split ? along_rows(shape, element_bytes, multiprocessors) : patch_choice{step::flat, 1, threads};
}

}  // namespace

row_plan plan_rows(const matrix_shape& shape, std::size_t element_bytes, std::size_t multiprocessors, bool may_split) {
  const bool by_row = shape.runs_by_row();
  const patch_choice choice = choose_patch(shape, element_bytes, multiprocessors, may_split);
  const std::size_t tiles = choice.tiles(shape);
  if (tiles > INT32_MAX) throw unsupported_error(shape.rows, " rows exceed a grid");

  const std::size_t step_columns = choice.columns * row_plan::columns_of(choice.kind);
  const std::size_t steps = std::max<std::size_t>(ceil_div(shape.columns, step_columns), 1);
  const std::size_t waves = std::clamp<std::size_t>(shape.rows * shape.columns * element_bytes / wave_bytes, 2, 24);
  const std::size_t wanted = waves * resident_row_blocks(element_bytes) * multiprocessors / tiles;
  const std::size_t split_steps = may_split && steps > least_steps_to_split && wanted > 1
                                      ? std::max<std::size_t>(ceil_div(steps, wanted), 2)
                                      : steps;

  const std::size_t tile_rows = choice.rows * row_plan::rows_of(choice.kind);
  const std::size_t lanes =
      std::bit_floor(std::clamp<std::size_t>(std::min(threads / tile_rows, choice.columns / 4), 1, warp_lanes));
  const auto narrow = [](std::size_t size) { return static_cast<std::uint32_t>(size); };
  return {choice.kind,
          {narrow(choice.rows), narrow(choice.columns), by_row, divider(narrow(by_row ? choice.columns : choice.rows)),
           std::countr_zero(lanes), divider(narrow(tiles)), split_steps * step_columns},
          ceil_div(steps, split_steps)};
}

}  // namespace heddle::detail
