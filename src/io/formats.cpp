#include "io/formats.hpp"

#include <new>

#include "io/csv_reader.hpp"
#include "io/matrix_market.hpp"
#include "io/npy.hpp"
#include "io/png.hpp"

namespace heddle::io {
namespace {

array read_csv(const path& file) {
  return csv_file(file).table();
}

using reader = array (*)(const path&);

reader reader_for(const path& file) {
  const std::string extension = extension_of(file);
  if (extension == ".npy") return read_npy;
  if (extension == ".png") return read_png;
  if (extension == ".mtx") return [](const path& name) { return read_matrix_market(name).to_dense(name); };
  return extension == ".csv" || extension == ".tsv" || extension == ".txt" ? read_csv : nullptr;
}

}  // namespace

bool has_array_extension(const path& file) {
  return reader_for(file) != nullptr;
}

bool is_csv(const path& file) {
  return reader_for(file) == read_csv;
}

array read_array(const path& file) {
  array data = read_array_as_stored(file);
  make_row_major(data);
  return data;
}

array read_array_as_stored(const path& file) try {
  if (const reader read = reader_for(file)) return read(file);
  throw file_error(file, "cannot tell which format to read; end the name in .npy, .csv, .png or .mtx");
} catch (const std::bad_alloc&) {
  throw file_error(file, "its values do not fit in memory");
}

std::vector<array> read_columns(const path& file, const std::vector<std::string>& names) {
  if (is_csv(file)) return csv_file(file).columns(names);

  const array table = read_array_as_stored(file);
  if (table.shape.size() != 2) throw file_error(file, "its shape is ", to_string(table.shape), ", which is no table");
  const std::vector<std::size_t> numbers = as_column_numbers(names);
  if (numbers.empty())
    throw file_error(file, "its columns have no names; they are numbered from 1 to ", table.shape[1]);
  std::vector<array> columns;
  for (const std::size_t number : numbers) {
    require_column(file, number, table.shape[1]);
    columns.push_back(column_of(table, number - 1));
  }
  return columns;
}

}  // namespace heddle::io
