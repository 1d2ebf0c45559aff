#include "io/array.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace heddle::io {

std::string to_string(const shape& extents) {
  return extents.empty() ? "1" : fmt::format("{}", fmt::join(extents, " x "));
}

}  // namespace heddle::io
