#include "io/formats.hpp"

#include "io/csv_reader.hpp"
#include "io/csv_writer.hpp"
#include "io/heat_map.hpp"
#include "io/matrix_market.hpp"
#include "io/npy.hpp"
#include "io/png.hpp"

namespace heddle::io {
namespace {

using writer = void (*)(std::ostream&, const array_view&);

writer writer_for(const path& file, std::size_t rank) {
  const std::string extension = extension_of(file);
  if (extension == ".npy") return write_npy;
  if (extension == ".csv") {
    if (rank > 2) throw file_error(file, "CSV holds one or two axes, not ", rank, "; use .npy");
    return write_csv;
  }
  if (extension == ".png") {
    if (rank != 2) throw file_error(file, "a heat map needs two axes, not ", rank, "; use .npy or .csv");
    return write_heat_map;
  }
  throw file_error(file, "cannot tell which format to write; end the name in .npy, .csv or .png");
}

}  // namespace

array read_array(const path& file) {
  const std::string extension = extension_of(file);
  if (extension == ".npy") return read_npy(file);
  if (extension == ".png") return read_png(file);
  if (extension == ".mtx") return read_matrix_market(file).to_dense(file);
  if (extension == ".csv" || extension == ".tsv" || extension == ".txt") return read_csv(file);
  throw file_error(file, "cannot tell its format; the name should end in .npy, .csv, .png or .mtx");
}

void require_writable(const path& file, std::size_t rank) {
  writer_for(file, rank);
  if (file.has_parent_path() && !std::filesystem::is_directory(file.parent_path())) {
    throw file_error(file, "cannot write it: there is no folder ", file.parent_path().string());
  }
}

void write_array(const path& file, const array_view& data) {
  const writer write = writer_for(file, data.shape.size());
  replace_file(file, [&](std::ostream& out) { write(out, data); });
}

}  // namespace heddle::io
