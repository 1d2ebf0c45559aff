// A stable radix sort of keys with payloads, compiled once in the library.
#pragma once

#include <bit>
#include <cstdint>

#include <heddle/buffer.hpp>
#include <heddle/context.hpp>

namespace heddle {

/// How many bits it takes to tell `count` keys apart.
constexpr int bits_for(std::uint64_t count) {
  return count <= 2 ? 1 : static_cast<int>(std::bit_width(count - 1));
}

/// Sorts keys that are below 2^`key_bits`. The buffers may come back holding other memory. Compiled for 32-bit unsigned
/// keys with 32- and 64-bit unsigned payloads, and for 64-bit keys with 64-bit payloads.
template <class Key, class Payload>
void sort_pairs(const context& ctx, buffer<Key>& keys, buffer<Payload>& payloads, int key_bits);

}  // namespace heddle
