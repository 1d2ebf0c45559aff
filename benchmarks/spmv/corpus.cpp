#include "spmv/corpus.hpp"

#include <cstdlib>
#include <filesystem>
#include <set>

#include "io/matrix_market.hpp"

namespace heddle::bench {
namespace {

datasets::sparse_pattern pattern_in(const std::filesystem::path& file) {
  const io::coordinate_matrix listed = io::read_matrix_market(file);
  const std::vector<float> values(listed.row_indices.size());
  const auto matrix =
      to_csr(context::cpu(), as_coo(listed.rows, listed.columns, listed.row_indices, listed.column_indices, values));
  return {matrix.rows, matrix.columns, matrix.row_offsets.to_vector(), matrix.column_indices.to_vector()};
}

}  // namespace

std::vector<corpus_matrix> corpus() {
  std::vector<corpus_matrix> all;
  all.reserve(2 * datasets::matrix_kinds.size());
  for (const auto& kind : datasets::matrix_kinds) {
    all.push_back({"large/" + std::string(kind.name), std::string(kind.family),
                   [kind] { return datasets::make_pattern(kind.id, 30'000'000); }});
  }
  for (const auto& kind : datasets::matrix_kinds) {
    all.push_back(
        {"small/" + std::string(kind.name), "small", [kind] { return datasets::make_pattern(kind.id, 100'000); }});
  }
  if (const char* data = std::getenv("HEDDLE_TEST_DATA")) {
    const std::filesystem::directory_iterator folder(std::filesystem::path(data) / "matrices");
    for (const std::filesystem::path& file : std::set<std::filesystem::path>(begin(folder), end(folder))) {
      if (file.extension() != ".mtx") continue;
      all.push_back({"real/" + file.stem().string().substr(0, 16), "real", [file] { return pattern_in(file); }});
    }
  }
  return all;
}

}  // namespace heddle::bench
