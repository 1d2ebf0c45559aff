// An operator that is associative but does not commute, so that any change of order shows.
#pragma once

#include <cstdint>

#include <heddle/primitives/reduction.hpp>

namespace heddle::test {

/// v -> scale v + shift, modulo the width of `Word`.
template <class Word>
struct affine_map {
  Word scale;
  Word shift;

  bool operator==(const affine_map&) const = default;
};

struct then {
  template <class Word>
  HEDDLE_HOST_DEVICE affine_map<Word> operator()(affine_map<Word> first, affine_map<Word> second) const {
    return {static_cast<Word>(1U * second.scale * first.scale),
            static_cast<Word>(1U * second.scale * first.shift + second.shift)};
  }
};

template <class Word>
constexpr reduction<affine_map<Word>, then> composition{{1, 0}, {}};

template <class Word>
struct map_at {
  HEDDLE_HOST_DEVICE affine_map<Word> operator()(std::int64_t i) const {
    const std::uint64_t bits = static_cast<std::uint64_t>(i + 1) * 0x9e3779b97f4a7c15;
    return {static_cast<Word>(bits >> 20 | 1), static_cast<Word>(bits >> 40)};
  }
};

}  // namespace heddle::test
