#include <algorithm>
#include <array>

#include <heddle/histogram.hpp>
#include <heddle/information.hpp>

#include "catalogue/catalogue.hpp"

namespace heddle::catalogue {
namespace {

using count = std::uint32_t;

template <class T>
call bincount_call() {
  return {of_type<T>("bincount"), [](operands& data, std::size_t size) {
            const std::size_t bins = sizeof(T) == 1 ? 256 : 4096;
            const auto keys = data.input<T>("input 1", size, {bins});
            const auto counts = data.output<count>("counts", bins);
            return contenders_for<histogram_strategy>(
                [=, &data](auto strategy) { bincount(data.ctx, keys, counts, {strategy}); });
          }};
}

template <class T>
call histogram2d_call() {
  return {of_type<T>("histogram2d"), [](operands& data, std::size_t size) {
            const auto a = data.input<T>("input 1", size, {256});
            const auto b = data.input<T>("input 2", size, {256});
            const auto counts = data.output<count>("counts", 65'536);
            return contenders_for<histogram_strategy>(
                [=, &data](auto strategy) { histogram2d(data.ctx, a, b, counts, {strategy}); });
          }};
}

template <class T>
call histogram_call() {
  return {of_type<T>("histogram"), [](operands& data, std::size_t size) {
            const auto x = data.input<T>("input 1", size, {128});
            const auto counts = data.output<count>("counts", 128);
            return contenders_for<histogram_strategy>([=, &data](auto strategy) {
              histogram(data.ctx, {{x, axis::regular(128, 0, 128)}}, counts, {strategy});
            });
          }};
}

std::vector<contender> count_dropped(operands& data, std::size_t size) {
  const auto keys = data.input<std::int32_t>("input 1", size, {5000});
  const auto counts = data.output<std::uint64_t>("counts", 4096);
  const auto dropped = data.output<std::uint64_t>("dropped", 1);
  return contenders_for<histogram_strategy>(
      [=, &data](auto strategy) { bincount(data.ctx, keys, counts, {strategy, dropped.data()}); });
}

std::vector<contender> count_masked_batch(operands& data, std::size_t size) {
  constexpr std::size_t images = 10;
  const auto x = data.input<float>("input 1", size / images * images, {100});
  const auto mask = data.input<std::uint8_t>("mask", size / images, {8});
  const axis bins = axis::from_edges(data.ctx, std::array{0.0, 1.0, 3.0, 10.0, 30.0, 90.0});
  const auto counts = data.output<count>("counts", images * bins.extent());
  const auto dropped = data.output<std::uint64_t>("dropped", 1);
  return contenders_for<histogram_strategy>([=, &data](auto strategy) {
    histogram(data.ctx, {{as_batch(x, images), bins}}, counts, {strategy, dropped.data(), false, mask});
  });
}

template <class Sum>
call weighted_call(const std::string& name, std::size_t bins) {
  return {name, [=](operands& data, std::size_t size) {
            const auto x = data.input<float>("input 1", size, {bins});
            const auto weights = data.input<float>("weights", size, {10});
            const auto sums = data.output<Sum>("sums", bins);
            const axis equal_bins = axis::regular(bins, 0, static_cast<double>(bins));
            return contenders_for<weighted_strategy>([=, &data](auto strategy) {
              weighted_histogram(data.ctx, {{x, equal_bins}}, weights, sums, {strategy});
            });
          }};
}

template <class T>
void add_information_calls(std::vector<call>& calls) {
  constexpr auto side_for = [](std::size_t size) -> std::size_t { return size < 4096 ? 10 : 64; };
  calls.push_back({of_type<T>("entropy"), [=](operands& data, std::size_t size) {
                     const std::size_t bins = side_for(size) * side_for(size);
                     const auto counts = data.input<T>("counts", size / bins * bins, {100});
                     const auto results = data.output<double>("results", size / bins);
                     return only([=, &data] { entropy(data.ctx, counts, results); });
                   }});
  calls.push_back({of_type<T>("mutual_information"), [=](operands& data, std::size_t size) {
                     const std::size_t side = side_for(size);
                     const auto counts = data.input<T>("counts", size / (side * side) * side * side, {100});
                     const auto results = data.output<joint_information>("results", size / (side * side));
                     return only([=, &data] { mutual_information(data.ctx, counts, side, side, results); });
                   }});
}

template <class... Types>
void add_integer_calls(std::vector<call>& calls) {
  calls.insert(calls.end(), {bincount_call<Types>()..., histogram2d_call<Types>()..., histogram_call<Types>()...});
}

}  // namespace

std::vector<call> histogram_calls() {
  std::vector<call> calls{histogram_call<float>(),
                          histogram_call<double>(),
                          histogram_call<std::int8_t>(),
                          {"bincount/dropped", count_dropped},
                          {"histogram/masked-batch", count_masked_batch},
                          weighted_call<double>("weighted_histogram/128", 128),
                          weighted_call<double>("weighted_histogram/65536", 65'536),
                          weighted_call<weighted_sum>("weighted_histogram/squares", 1000)};
  add_integer_calls<std::uint8_t, std::uint16_t, std::int32_t, std::int64_t>(calls);
  add_information_calls<std::uint32_t>(calls);
  add_information_calls<std::uint64_t>(calls);
  add_information_calls<double>(calls);
  return calls;
}

}  // namespace heddle::catalogue
