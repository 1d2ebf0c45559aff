// Gives libFuzzer's input to the readers. Each must return something consistent or throw `file_error`.
#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <functional>
#include <numeric>
#include <set>
#include <string>
#include <string_view>

#include <unistd.h>
#include <zlib.h>

#include "io/cities.hpp"
#include "io/formats.hpp"
#include "io/matrix_market.hpp"

namespace heddle::fuzz {
namespace {

using io::path;

/// The readers take paths, and go by their extensions.
class scratch_file {
 public:
  scratch_file(const char* extension, std::string_view bytes)
      : name(std::filesystem::temp_directory_path() / ("heddle-fuzz-" + std::to_string(getpid()) + extension)) {
    std::ofstream(name, std::ios::binary) << bytes;
  }
  scratch_file(const scratch_file&) = delete;
  scratch_file& operator=(const scratch_file&) = delete;
  ~scratch_file() { unlink(name.c_str()); }

  const path name;
};

void require(bool holds) {
  if (!holds) std::abort();
}

void allowing_refusal(const std::function<void()>& read) {
  try {
    read();
  } catch (const io::file_error& refusal) {
    require(std::string_view(refusal.what()).find("heddle-fuzz-") != std::string_view::npos);
  }
}

void check(const io::array& data) {
  require(data.bytes.size() == std::reduce(data.shape.begin(), data.shape.end(), data.type.bytes, std::multiplies()));
}

void read_as_array(const path& file) {
  allowing_refusal([&] {
    io::array data = io::read_array(file);
    io::widen_to_double(data);
    check(data);
  });
}

void read_as_columns(const path& file, const std::vector<std::string>& names) {
  allowing_refusal([&] {
    const std::vector<io::array> columns = io::read_columns(file, names);
    require(columns.size() == names.size());
    for (const io::array& column : columns) {
      check(column);
      require(column.shape == columns.front().shape);
    }
  });
}

void read_as_cities(const path& file) {
  allowing_refusal([&] {
    const io::cities map = io::read_cities(file);
    require(map.places.size() == map.count || (map.places.empty() && map.distance));
    for (std::size_t i = 0; map.distance && i < map.count * map.count; ++i) map.distance(i / map.count, i % map.count);
  });
}

void read_as_sparse(const path& file) {
  allowing_refusal([&] {
    const io::coordinate_matrix matrix = io::read_matrix_market(file);
    check(matrix.values);
    std::set<std::pair<std::size_t, std::size_t>> positions;
    for (std::size_t i = 0; i < matrix.entries(); ++i) {
      const auto [row, column] = *positions.emplace(matrix.row_indices[i], matrix.column_indices[i]).first;
      require(row < matrix.rows && column < matrix.columns);
    }
    if ((matrix.rows + 1) * (matrix.columns + 1) > 1 << 14) return;  // too slow to go on with
    require(matrix.count_positions() == positions.size());
    check(matrix.to_dense(file));
  });
}

/// A changed chunk would otherwise get no further than its checksum.
std::string with_png_checksums(std::string bytes) {
  auto* const data = reinterpret_cast<unsigned char*>(bytes.data());
  for (std::size_t chunk = 8; chunk + 12 <= bytes.size();) {
    std::size_t length = 0;
    for (std::size_t i = 0; i < 4; ++i) length = length << 8 | data[chunk + i];
    if (length > bytes.size() - chunk - 12) break;
    const auto checksum = crc32_z(0, data + chunk + 4, length + 4);
    chunk += length + 12;
    for (std::size_t i = 0; i < 4; ++i) data[chunk - 1 - i] = static_cast<unsigned char>(checksum >> (8 * i));
  }
  return bytes;
}

/// The first byte picks the format, so that a seed is an ordinary file.
void read_any(std::string_view bytes) {
  if (bytes.starts_with('%')) {
    read_as_sparse(scratch_file(".mtx", bytes).name);
  } else if (bytes.starts_with('N')) {
    read_as_cities(scratch_file(".tsp", bytes).name);
  } else if (bytes.starts_with('\x89')) {
    read_as_array(scratch_file(".png", with_png_checksums(std::string(bytes))).name);
  } else {
    const scratch_file file(bytes.starts_with('\x93') ? ".npy" : ".csv", bytes);
    read_as_array(file.name);
    read_as_cities(file.name);
    read_as_columns(file.name, {"y", "x"});
    read_as_columns(file.name, {"2"});
  }
}

}  // namespace
}  // namespace heddle::fuzz

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  heddle::fuzz::read_any({reinterpret_cast<const char*>(data), size});
  return 0;
}
