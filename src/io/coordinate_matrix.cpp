#include "io/coordinate_matrix.hpp"

#include <algorithm>
#include <bit>
#include <numeric>
#include <utility>
#include <vector>

#include <heddle/detail/arithmetic.hpp>

#include "datasets/random.hpp"
#include "io/pieces.hpp"

namespace heddle::io {
namespace {

/// Differs for any two positions, as each of the generator's steps can be undone, and is never 0.
std::uint64_t scramble(std::uint64_t row, std::uint64_t column) {
  return datasets::random_bits(0, row << 32 | column);
}

std::size_t count_distinct(span<const std::uint64_t> scrambled) {
  std::vector<std::uint64_t> set(std::bit_ceil(2 * scrambled.size()));
  const std::size_t mask = set.size() - 1;
  std::size_t distinct = 0;
  for (const std::uint64_t bits : scrambled) {
    std::size_t slot = bits & mask;
    while (set[slot] != 0 && set[slot] != bits) slot = (slot + 1) & mask;
    distinct += std::exchange(set[slot], bits) == 0 ? 1 : 0;
  }
  return distinct;
}

}  // namespace

std::size_t coordinate_matrix::count_positions() const {
  if (repeats) return entries() - *repeats;

  // Deal the positions into buckets, each of which one thread then counts in its cache.
  const std::size_t buckets = std::min<std::size_t>(entries() / 10'000 + 1, 4096);
  const std::size_t pieces = std::min<std::size_t>(entries() / 100'000 + 1, 64);
  std::vector<std::vector<std::size_t>> cursors(pieces, std::vector<std::size_t>(buckets));
  const auto for_each_position = [&](auto visit) {
    for_each_piece(pieces, [&](std::size_t piece) {
      const auto share = detail::even_share(entries(), piece, pieces);
      for (std::size_t i = share.first; i < share.last(); ++i) {
        const std::uint64_t bits = scramble(row_indices[i], column_indices[i]);
        visit(bits, cursors[piece][(bits >> 32) * buckets >> 32]++);
      }
    });
  };
  for_each_position([](std::uint64_t, std::size_t) {});
  std::vector<std::size_t> starts{0};
  for (std::size_t bucket = 0; bucket < buckets; ++bucket) {
    std::size_t end = starts.back();
    for (auto& of_piece : cursors) end += std::exchange(of_piece[bucket], end);
    starts.push_back(end);
  }
  bulk_array<std::uint64_t> dealt(entries());
  for_each_position([&](std::uint64_t bits, std::size_t place) { dealt[place] = bits; });

  std::vector<std::size_t> distinct(buckets);
  for_each_piece(buckets, [&](std::size_t bucket) {
    distinct[bucket] = count_distinct({dealt.data() + starts[bucket], starts[bucket + 1] - starts[bucket]});
  });
  return std::reduce(distinct.begin(), distinct.end());
}

array coordinate_matrix::to_dense(const path& file) const {
  const span<const double> listed = parts_of(values.elements()).as<double>();
  if (rows * columns > std::max(free_side, 64 * listed.size())) {
    throw file_error(file, "a sparse ", rows, " x ", columns, " matrix is too large to use as a dense array");
  }
  array result = make_array(values.type, {rows, columns});
  const span<double> dense = result.as<double>();
  std::fill_n(dense.data(), dense.size(), 0.0);
  const std::size_t parts = is_complex() ? 2 : 1;
  for (std::size_t i = 0; i < entries(); ++i) {
    const std::size_t place = row_indices[i] * columns + column_indices[i];
    for (std::size_t part = 0; part < parts; ++part) dense[place * parts + part] += listed[i * parts + part];
  }
  return result;
}

}  // namespace heddle::io
