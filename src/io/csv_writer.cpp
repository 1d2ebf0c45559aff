#include "io/csv_writer.hpp"

#include <iterator>

#include <fmt/format.h>

namespace heddle::io {

void write_csv(std::ostream& out, const array_view& data) {
  constexpr std::size_t flush_bytes = 1 << 16;
  const any_span cells = parts_of(data.elements);
  const std::size_t per_line =
      (data.shape.size() < 2 ? 1 : data.shape.back()) * (data.elements.type().bytes / cells.type().bytes);
  fmt::memory_buffer text;
  visit(cells.type(), [&]<class T>(T) {
    const span<const T> values = cells.as<T>();
    for (std::size_t i = 0; i < values.size(); ++i) {
      fmt::format_to(std::back_inserter(text), "{}{}", values[i], (i + 1) % per_line == 0 ? '\n' : ',');
      if (text.size() < flush_bytes && i + 1 < values.size()) continue;
      out.write(text.data(), static_cast<std::streamsize>(text.size()));
      text.clear();
    }
  });
}

}  // namespace heddle::io
