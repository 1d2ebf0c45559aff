#include <heddle/sample_view.hpp>
#include <heddle/strided_matrix.hpp>

namespace heddle {

sample_view as_batch(const sample_view& array, std::size_t count) {
  if (array.is_batch || array.rows.size != 1) {
    throw argument_error("as_batch takes a plain array; a batch of images can be an mdspan of rank 3");
  }
  if (count == 0 ? array.size() != 0 : array.size() % count != 0) {
    throw argument_error("cannot cut ", array.size(), " samples into ", count, " equal arrays");
  }
  sample_view batch = array;
  batch.is_batch = true;
  batch.columns.size = count == 0 ? 0 : array.size() / count;
  batch.images = {count, batch.columns.size * array.columns.stride};
  return batch;
}

sample_view as_pitched(const sample_view& array, std::size_t rows, std::size_t columns, std::size_t pitch) {
  if (array.rows.size != 1)
    throw argument_error("as_pitched takes an array, not an image of ", array.rows.size, " rows");
  detail::check_pitch(array.size(), rows, columns, "the pitch", pitch);
  sample_view image = array;
  image.rows = {rows, pitch * array.columns.stride};
  image.columns.size = columns;
  return image;
}

sample_view crop(const sample_view& image, std::size_t top, std::size_t left, std::size_t rows, std::size_t columns) {
  if (rows > image.rows.size || top > image.rows.size - rows || columns > image.columns.size ||
      left > image.columns.size - columns) {
    throw argument_error("a crop of ", rows, " x ", columns, " at row ", top, ", column ", left, " leaves an image of ",
                         image.rows.size, " x ", image.columns.size);
  }
  sample_view part = image;
  part.rows.size = rows;
  part.columns.size = columns;
  if (part.size() != 0) {
    const std::size_t offset = top * image.rows.stride + left * image.columns.stride;
    part.data = static_cast<const std::byte*>(image.data) + offset * image.type.bytes;
  }
  return part;
}

sample_view sliding_windows(const sample_view& image, std::size_t columns) {
  if (image.is_batch) throw argument_error("sliding_windows takes one image, not a batch");
  sample_view windows = crop(image, 0, 0, image.rows.size, columns);
  windows.is_batch = true;
  windows.images = {image.columns.size - columns + 1, image.columns.stride};
  return windows;
}

}  // namespace heddle
