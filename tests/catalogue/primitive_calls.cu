// Uses every primitive, so it is also the file that CI compiles for the oldest GPU and the newest CCCL.
#include <bit>
#include <cmath>

#include <heddle/primitives/count.hpp>
#include <heddle/primitives/find_best_order.hpp>
#include <heddle/primitives/reduce_rows.hpp>
#include <heddle/primitives/scatter_reduce.hpp>
#include <heddle/primitives/semiring_spmv.hpp>
#include <heddle/primitives/tile_product.hpp>

#include "catalogue/catalogue.hpp"

namespace heddle::catalogue {
namespace {

using std::uint32_t;
constexpr visibility hidden = visibility::hidden;

struct first_argument {
  template <class T, class... Rest>
  HEDDLE_HOST_DEVICE T operator()(T first, Rest...) const {
    return first;
  }
};

struct second_argument {
  HEDDLE_HOST_DEVICE float operator()(uint32_t, float second) const { return second; }
};

struct zero {
  HEDDLE_HOST_DEVICE float operator()(std::size_t) const { return 0; }
};

struct first_of_order {
  permutations<16> all;
  int* firsts;

  HEDDLE_HOST_DEVICE void operator()(std::size_t index) const { firsts[index] = *all(index); }
};

/// A call whose one way to run takes an executor.
template <class Run>
std::vector<contender> on_executor(const operands& data, Run run) {
  return only([=, &data] { with_executor(data.ctx, run); });
}

std::vector<contender> count(operands& data, std::size_t size) {
  const std::size_t bins = std::min<std::size_t>(4 * size, 1 << 20);
  const auto keys = samples(data.input<uint32_t>("input 1", size, {bins}));
  const auto counts = data.output<uint32_t>("counts", bins);
  return contenders_for<count_strategy>([=, &data](auto strategy) {
    with_executor(data.ctx, [&](const auto& exec) { count_keys(exec, keys, first_argument(), counts, {strategy}); });
  });
}

std::vector<contender> scatter(operands& data, std::size_t size) {
  const auto keys = data.input<uint32_t>("input 1", size, {1000});
  const auto pairs = samples(keys, data.input<float>("input 2", size, {4}));
  const auto bins = data.output<float>("bins", 1000);
  auto all = on_executor(data, [=](const auto& exec) {
    scatter_by_atomics(exec, pairs, first_argument(), second_argument(), sum_of<float>(), bins, zero());
  });
  all.front().name = "plain_atomics";
  std::ranges::copy(contenders_for<scatter_strategy>([=, &data](auto strategy) {
                      with_executor(data.ctx, [&](const auto& exec) {
                        scatter_reduce(exec, pairs, first_argument(), second_argument(), sum_of<float>(), bins, zero(),
                                       strategy);
                      });
                    }),
                    std::back_inserter(all));
  return all;
}

/// 0 lanes is the balanced kind.
template <std::size_t Length, unsigned Lanes>
std::vector<contender> reduce_segments(operands& data, std::size_t size) {
  const std::size_t length = std::min(Length, size);
  const auto items = samples(data.input<float>("input 1", size / length * length, {2}));
  const auto list = segments(data.input<int>("offsets", size / length + 1, {.step = length}), items.size);
  const store_to sums{data.output<float>("the output", size / length).data()};
  return on_executor(data, [=](const auto& exec) {
    if constexpr (Lanes == 0) {
      segmented_reduce(exec, list, items, first_argument(), sum_of<float>(), sums);
    } else {
      segmented_reduce_by_lanes(exec, list, Lanes, items, first_argument(), sum_of<float>(), sums);
    }
  });
}

std::vector<contender> relax_edges(operands& data, std::size_t size) {
  const auto matrix = banded_matrix<int>(data, size);
  const auto x = data.input<int>("x", matrix.columns, {1000});
  const store_to y{data.output<int>("the output", matrix.rows).data()};
  return on_executor(data, [=](const auto& exec) { semiring_spmv(exec, matrix, x, min_plus<int>(), y); });
}

std::vector<contender> row_minima(operands& data, std::size_t size) {
  const auto matrix = row_major(data.input<float>("the matrix", size / 25 * 25, {1000}), size / 25, 25);
  const store_to minima{data.output<float>("the output", matrix.rows).data()};
  return on_executor(
      data, [=](const auto& exec) { reduce_rows(exec, matrix, first_argument(), minimum_of<float>(), minima); });
}

struct store_element {
  strided_matrix<uint32_t> c;

  HEDDLE_HOST_DEVICE void operator()(std::size_t i, std::size_t j, uint32_t sum) const { c(i, j) = sum; }
};

std::vector<contender> multiply_tiles(operands& data, std::size_t size) {
  const auto side = static_cast<std::size_t>(std::sqrt(size));
  const auto a = row_major(data.input<uint32_t>("A", side * side, {1 << 30}), side, side);
  const auto b = row_major(data.input<uint32_t>("B", side * side, {1 << 30}), side, side);
  const store_element c{row_major(data.output<uint32_t>("C", side * side, hidden), side, side)};
  return on_executor(data, [=](const auto& exec) { tile_product<uint32_t>(exec, a, b, c, inner_split::by_reduction); });
}

std::vector<contender> search_orders(operands& data, std::size_t size) {
  const std::size_t side = std::bit_width(size) / 2 + 2;
  const auto costs = row_major(data.input<double>("costs", side * side, {1000}, hidden), side, side);
  auto* const best = data.output<scored_order<double>>("result", 1).data();
  return on_executor(data, [=](const auto& exec) { find_best_order(exec, static_cast<int>(side) - 1, costs, best); });
}

std::vector<contender> decode_orders(operands& data, std::size_t size) {
  const first_of_order body{permutations<16>(13), data.output<int>("firsts", size, hidden).data()};
  return on_executor(data, [=](const auto& exec) { for_each_index(exec, size, body); });
}

std::vector<contender> copy_samples(operands& data, std::size_t size) {
  const auto from = samples(data.input<float>("input 1", size, {1000}));
  const store_to copy{data.output<float>("copy", size, hidden).data()};
  return on_executor(data, [=](const auto& exec) { for_each_sample(exec, from, copy); });
}

template <class Key, class Payload>
std::vector<contender> sort(operands& data, std::size_t size) {
  const auto keys = data.input<Key>("keys", size, {1 << 24}, hidden);
  const auto payloads = data.input<Payload>("payloads", size, {.step = 1}, hidden);
  const auto sorted = data.output<Payload>("sorted", size, hidden);
  return only([=, &ctx = data.ctx] {
    buffer<Key> sorting(ctx, size);
    buffer<Payload> moving(ctx, size);
    ctx.copy_bytes(sorting.data(), keys.data(), keys.size_bytes());
    ctx.copy_bytes(moving.data(), payloads.data(), payloads.size_bytes());
    sort_pairs(ctx, sorting, moving, 24);
    ctx.copy_bytes(sorted.data(), moving.data(), sorted.size_bytes());
  });
}

}  // namespace

std::vector<call> primitive_calls() {
  return {{"count_keys", count},
          {"scatter_reduce", scatter},
          {"segmented_reduce/short", reduce_segments<7, 0>},
          {"segmented_reduce/long", reduce_segments<30'011, 0>},
          {"segmented_reduce_by_lanes", reduce_segments<50, 8>},
          {"semiring_spmv", relax_edges},
          {"reduce_rows", row_minima},
          {"tile_product", multiply_tiles, 500'000},
          {"find_best_order", search_orders, 1'000'000},
          {"for_each_index/permutations", decode_orders},
          {"for_each_sample", copy_samples},
          {"sort_pairs/32", sort<uint32_t, uint32_t>, 1'000'000, false, true},
          {"sort_pairs/64", sort<std::uint64_t, std::uint64_t>, 1'000'000, false, true}};
}

}  // namespace heddle::catalogue
