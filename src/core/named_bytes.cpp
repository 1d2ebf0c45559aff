#include <cstdint>

#include <heddle/named_bytes.hpp>

namespace heddle {

void detail::require_disjoint(const named_bytes& first, const named_bytes& second) {
  const auto a = reinterpret_cast<std::uintptr_t>(first.data);
  const auto b = reinterpret_cast<std::uintptr_t>(second.data);
  if (first.size != 0 && second.size != 0 && a < b + second.size && b < a + first.size) {
    throw argument_error(first.name, " and ", second.name, " overlap in memory");
  }
}

void check_memory(const context& ctx, std::initializer_list<named_bytes> inputs,
                  std::initializer_list<named_bytes> outputs) {
  for (const named_bytes& input : inputs) ctx.require_reachable(input.name, input.data, input.size);
  for (const named_bytes& output : outputs) {
    ctx.require_reachable(output.name, output.data, output.size);
    for (const named_bytes& input : inputs) detail::require_disjoint(input, output);
    for (const named_bytes* other = outputs.begin(); other != &output; ++other)
      detail::require_disjoint(*other, output);
  }
}

}  // namespace heddle
