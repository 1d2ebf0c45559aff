#include "histogram/numpy_model.hpp"

#include <cmath>
#include <limits>

namespace heddle::test {
namespace {

template <class T>
io::array to_array(const std::vector<T>& values) {
  const auto* bytes = reinterpret_cast<const std::byte*>(values.data());
  return {element_type_of<T>, {values.size()}, {bytes, bytes + values.size() * sizeof(T)}};
}

/// Saturates.
template <class T>
T nearest(long double value) {
  using limits = std::numeric_limits<T>;
  return static_cast<T>(
      std::clamp<long double>(limits::is_integer ? std::round(value) : value, limits::lowest(), limits::max()));
}

template <class Sum>
void check_sums_as(const context& ctx, const std::vector<dimension>& dimensions, const sample_view& weights,
                   const std::vector<double>& values, const model_keys& expected,
                   const std::optional<sample_view>& mask) {
  std::vector<Sum> once(expected.bins);
  for (std::size_t i = 0; i < expected.keys.size(); ++i) {
    if (const std::int64_t key = expected.keys[i]; key >= 0) once[key] = once[key] + Sum(values[i % values.size()]);
  }
  std::vector<Sum> twice = once;
  for (Sum& sum : twice) sum = sum + sum;
  const auto missed = static_cast<std::uint64_t>(std::ranges::count(expected.keys, model_keys::dropped));

  for (const auto& strategy : strategies<weighted_strategy>) {
    CAPTURE(strategy.name, expected.keys.size(), expected.bins, sizeof(Sum));
    auto sums = poisoned<Sum>(ctx, expected.bins);
    auto dropped = poisoned<std::uint64_t>(ctx, 1);
    const auto sum = [&](bool accumulate) {
      weighted_histogram(ctx, dimensions, weights, sums, {strategy.id, dropped.data(), accumulate, mask});
    };
    if (strategy.id == weighted_strategy::privatized && ctx.backend() == backend::cuda &&
        sums.size() > ctx.hardware().shared_memory / sizeof(Sum) * ctx.hardware().processors) {
      CHECK_THROWS_SAYING(sum(false), unsupported_error, "privatized holds at most");
      continue;
    }
    sum(false);
    CHECK(first_difference(sums.to_vector(), once) == -1);
    CHECK(dropped.read(0) == missed);
    sum(true);
    CHECK(first_difference(sums.to_vector(), twice) == -1);
    CHECK(dropped.read(0) == 2 * missed);
  }
}

}  // namespace

const std::vector<element_type> sample_types{element_type_of<std::uint8_t>,  element_type_of<std::int8_t>,
                                             element_type_of<std::uint16_t>, element_type_of<std::int16_t>,
                                             element_type_of<std::uint32_t>, element_type_of<std::int32_t>,
                                             element_type_of<std::uint64_t>, element_type_of<std::int64_t>,
                                             element_type_of<float>,         element_type_of<double>};

model_axis model_axis::integer(std::size_t bins, std::int64_t first) {
  std::vector<double> edges(bins + 1);
  for (std::size_t i = 0; i <= bins; ++i) edges[i] = static_cast<double>(first + static_cast<std::int64_t>(i)) - 0.5;
  return {axis::integer(bins, first), edges};
}

model_axis model_axis::regular(std::size_t bins, double low, double high) {
  std::vector<double> edges(bins + 1, high);
  for (std::size_t i = 0; i < bins; ++i) {
    const volatile double unfused = static_cast<double>(i) * ((high - low) / static_cast<double>(bins));
    edges[i] = unfused + low;
  }
  return {axis::regular(bins, low, high), edges};
}

model_axis model_axis::from_edges(const context& ctx, const std::vector<double>& edges) {
  return {axis::from_edges(ctx, edges), edges};
}

std::optional<std::size_t> model_axis::bin_of(double x) const {
  std::size_t place = std::ranges::upper_bound(edges, x) - edges.begin();  // after the last for NaN
  if (x == edges.back()) --place;
  if (has_flow) return place;
  return place == 0 || place == edges.size() ? std::nullopt : std::optional(place - 1);
}

model_samples::model_samples(const context& ctx, any_span host)
    : type(host.type()),
      values(io::to_doubles(host)),
      stored(ctx, span<const std::byte>(static_cast<const std::byte*>(host.data()), host.size_bytes())) {}

model_keys::model_keys(std::size_t samples, std::size_t images) : keys(samples * images), bins(images) {
  for (std::size_t i = 0; i < keys.size(); ++i) keys[i] = static_cast<std::int64_t>(i / samples);
}

model_keys& model_keys::add_axis(const model_axis& next, const std::vector<double>& values) {
  for (std::size_t i = 0; i < keys.size(); ++i) {
    const auto bin = next.bin_of(values[i % values.size()]);
    if (keys[i] >= 0) keys[i] = bin ? static_cast<std::int64_t>(keys[i] * next.extent() + *bin) : dropped;
  }
  bins *= next.extent();
  return *this;
}

model_keys& model_keys::add_mask(const std::vector<double>& mask) {
  for (std::size_t i = 0; i < keys.size(); ++i) keys[i] = mask[i % mask.size()] == 0 ? masked : keys[i];
  return *this;
}

io::array around_edges(const model_axis& bins, element_type type) {
  return visit(type, [&]<class T>(T) {
    using limits = std::numeric_limits<T>;
    std::vector<T> values{limits::lowest(), limits::max(), limits::min(), limits::denorm_min(), 0};
    for (const double edge : bins.edges) {
      const T on = nearest<T>(edge);
      if constexpr (limits::is_integer) {
        // A wide integer is rounded to a double, whose neighbours are further away.
        values.insert(values.end(),
                      {on, nearest<T>(on - 1.0L), nearest<T>(on + 1.0L), nearest<T>(std::nextafter(edge, -HUGE_VAL)),
                       nearest<T>(std::nextafter(edge, HUGE_VAL))});
      } else {
        values.insert(values.end(),
                      {on, std::nextafter(on, -limits::infinity()), std::nextafter(on, limits::infinity())});
      }
    }
    if constexpr (!limits::is_integer) {
      values.insert(values.end(),
                    {limits::quiet_NaN(), -limits::quiet_NaN(), limits::infinity(), -limits::infinity(), -T{0}});
    }
    return to_array(values);
  });
}

io::array random_samples(std::mt19937_64& random, const model_axis& bins, element_type type, std::size_t size) {
  return visit(type, [&]<class T>(T) {
    std::uniform_real_distribution<double> place(-0.05, 1.05);
    std::vector<T> values(size);
    for (T& value : values) {
      value = nearest<T>(random() % 4 == 0 ? bins.edges[random() % bins.edges.size()]
                                           : std::lerp(bins.edges.front(), bins.edges.back(), place(random)));
    }
    return to_array(values);
  });
}

model_axis random_axis(const context& ctx, std::mt19937_64& random, std::size_t most_bins) {
  const std::size_t bins = 1 + random() % most_bins;
  const auto first = static_cast<std::int64_t>(random() % 60) - 20;
  std::uniform_real_distribution<double> width(0, 4);
  std::vector<double> edges{static_cast<double>(first) + width(random)};
  while (edges.size() <= bins) edges.push_back(edges.back() + width(random));

  const std::uint64_t kind = random() % 4;
  const model_axis result = kind == 0   ? model_axis::integer(bins, first)
                            : kind == 1 ? model_axis::regular(bins, edges.front(), edges.back())
                            : kind == 2 ? model_axis::regular(bins, std::floor(edges.front()), std::ceil(edges.back()))
                                        : model_axis::from_edges(ctx, edges);
  return random() % 3 == 0 ? result.with_flow() : result;
}

void check_counts(const context& ctx, const std::vector<dimension>& dimensions, const model_keys& expected,
                  const std::optional<sample_view>& mask) {
  const std::size_t unmasked = expected.keys.size() - std::ranges::count(expected.keys, model_keys::masked);
  const auto counts = reference_bincount<std::int64_t>(expected.keys, expected.bins);
  const auto count = [&](auto& output, histogram_options options) {
    options.mask = mask;
    histogram(ctx, dimensions, output, options);
  };
  if (expected.bins % 2 == 0) {
    check_every_strategy<std::uint32_t>(ctx, unmasked, counts, count);
  } else {
    check_every_strategy<std::uint64_t>(ctx, unmasked, counts, count);
  }
}

void check_sums(const context& ctx, const std::vector<dimension>& dimensions, const sample_view& weights,
                const std::vector<double>& weight_values, const model_keys& expected,
                const std::optional<sample_view>& mask) {
  check_sums_as<double>(ctx, dimensions, weights, weight_values, expected, mask);
  check_sums_as<weighted_sum>(ctx, dimensions, weights, weight_values, expected, mask);
}

void check_axis(const context& ctx, const model_axis& bins, any_span host) {
  CAPTURE(name(host.type()), bins.edges.front(), bins.edges.back(), bins.has_flow);
  const model_samples x(ctx, host);
  check_counts(ctx, {{x.view(), bins.tested}}, model_keys(host.size()).add_axis(bins, x.values));
}

}  // namespace heddle::test
