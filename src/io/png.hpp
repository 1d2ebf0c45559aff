#pragma once

#include "io/array.hpp"
#include "io/file.hpp"

namespace heddle::io {

/// The stored values of a grey image, as uint8 or uint16, with no gamma applied and any alpha left out. An image that
/// is saved with a palette or as RGB counts as grey if every pixel is. Depths below 8 bits are scaled to 0..255.
array read_png(const path& file);

}  // namespace heddle::io
