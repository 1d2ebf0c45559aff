#include <algorithm>

#include <heddle/primitives/for_each.hpp>

#include "catalogue/operands.hpp"
#include "datasets/random.hpp"

namespace heddle::catalogue {
namespace {

template <class T>
struct draw_element {
  recipe values;
  std::uint64_t seed;
  T* elements;

  HEDDLE_HOST_DEVICE void operator()(std::size_t i) const {
    const std::uint64_t value = i / values.run * values.step + datasets::random_bits(seed, i) % values.range;
    elements[i] = static_cast<T>(values.least + value % values.wrap);
  }
};

}  // namespace

void* operands::place(array entry, std::size_t size, std::size_t element_bytes) {
  const std::size_t number = arrays_.size();
  const context home = placement_.on_host == number ? context::cpu() : ctx;
  std::uint8_t* data = storage_.emplace_back(home, (placement_.offset + size) * element_bytes).data();
  data += placement_.offset * element_bytes;
  if (placement_.overlapping && placement_.overlapping->later == number) {
    data = arrays_[placement_.overlapping->earlier].bytes.data();
  }
  entry.bytes = {data, size * element_bytes};
  arrays_.push_back(entry);
  return data;
}

void operands::draw(void* data, std::size_t size, element_type type, const recipe& values) const {
  const std::size_t number = arrays_.size() - 1;
  with_executor(placement_.on_host == number ? context::cpu() : ctx, [&](const auto& exec) {
    visit(type, [&]<class T>(T) {
      for_each_index(exec, size,
                     draw_element<T>{values, datasets::random_bits(placement_.seed, number), static_cast<T*>(data)});
    });
  });
}

const operands::array& operands::find(std::string_view name) const {
  const auto found = std::ranges::find(arrays_, name, &array::name);
  if (found == arrays_.end()) throw argument_error("the call has no array named ", name);
  return *found;
}

void operands::spoil() const {
  for (const array& entry : arrays_) {
    if (entry.is_output) ctx.fill_bytes(entry.bytes.data(), 0xa5, entry.bytes.size());
  }
}

std::vector<std::uint8_t> operands::results() const {
  std::vector<std::uint8_t> all;
  for (const array& entry : arrays_) {
    if (!entry.is_output) continue;
    all.resize(all.size() + entry.bytes.size());
    ctx.copy_bytes(all.data() + all.size() - entry.bytes.size(), entry.bytes.data(), entry.bytes.size());
    ctx.synchronize();
  }
  return all;
}

}  // namespace heddle::catalogue
