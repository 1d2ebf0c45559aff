// The arrays of one call, drawn in the back end's memory and placed as a test or a benchmark asks.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include <heddle/any_span.hpp>
#include <heddle/buffer.hpp>

namespace heddle::catalogue {

/// Element i is `least` + (i / run * step + a random number below `range`) modulo `wrap`. Whole numbers make sums
/// exact, so every strategy and peer gives the same bits.
struct recipe {
  std::uint64_t range = 1;
  std::uint64_t step = 0;
  std::uint64_t run = 1;
  std::uint64_t wrap = UINT64_MAX;
  std::uint64_t least = 0;
};

/// Arrays are numbered in the order in which they are made.
struct placement {
  struct overlap {
    std::size_t earlier;
    std::size_t later;
  };

  std::uint64_t seed = 1;
  std::size_t offset = 0;  ///< Elements between an aligned address and each array.
  std::optional<std::size_t> on_host{};
  std::optional<overlap> overlapping{};
};

/// Whether the library sees an array as an argument, or only a functor or the caller does.
enum class visibility : std::uint8_t { argument, hidden };

class operands {
 public:
  struct array {
    std::string_view name;  ///< As an error gives it.
    bool is_output;
    visibility seen_as;
    span<std::uint8_t> bytes;
  };

  explicit operands(context on, const placement& where = {}) : ctx(std::move(on)), placement_(where) {}

  template <class T>
  span<const T> input(std::string_view name, std::size_t size, const recipe& values,
                      visibility seen_as = visibility::argument) {
    void* const data = place({name, false, seen_as, {}}, size, sizeof(T));
    if constexpr (number<T>) {
      draw(data, size, element_type_of<T>, values);
    } else {
      draw(data, 2 * size, element_type_of<typename T::value_type>, values);
    }
    return {static_cast<const T*>(data), size};
  }

  template <class T>
  span<T> output(std::string_view name, std::size_t size, visibility seen_as = visibility::argument) {
    return {static_cast<T*>(place({name, true, seen_as, {}}, size, sizeof(T))), size};
  }

  /// An array that was made before.
  template <class T>
  span<T> named(std::string_view name) const {
    const span<std::uint8_t> bytes = find(name).bytes;
    return {reinterpret_cast<T*>(bytes.data()), bytes.size() / sizeof(T)};
  }

  const std::vector<array>& arrays() const { return arrays_; }

  /// Fills the outputs with a pattern that is no result.
  void spoil() const;

  /// The outputs, one after another. Blocks.
  std::vector<std::uint8_t> results() const;

  const context ctx;

 private:
  void* place(array entry, std::size_t size, std::size_t element_bytes);
  void draw(void* data, std::size_t size, element_type type, const recipe& values) const;
  const array& find(std::string_view name) const;

  placement placement_;
  std::vector<buffer<std::uint8_t>> storage_;
  std::vector<array> arrays_;
};

}  // namespace heddle::catalogue
