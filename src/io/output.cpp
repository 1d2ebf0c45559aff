#include "io/output.hpp"

#include "io/csv_writer.hpp"
#include "io/heat_map.hpp"
#include "io/npy.hpp"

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

void require_writable(const path& file, std::size_t rank) {
  writer_for(file, rank);
  require_folder_of(file);
}

void require_folder_of(const path& file) {
  if (file.has_parent_path() && !std::filesystem::is_directory(file.parent_path())) {
    throw file_error(file, "cannot write it: there is no folder ", file.parent_path().string());
  }
}

void write_array(const path& file, const array_view& data) {
  const writer write = writer_for(file, data.shape.size());
  replace_file(file, [&](std::ostream& out) { write(out, data); });
}

}  // namespace heddle::io
