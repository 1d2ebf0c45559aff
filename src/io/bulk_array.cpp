#include "io/bulk_array.hpp"

#include <sys/mman.h>

#include <heddle/memory_resource.hpp>

namespace heddle::io {

void* allocate_bulk(std::size_t count, std::size_t element_bytes) {
  constexpr std::size_t huge_page = std::size_t{1} << 21;
  std::size_t bytes = 0;
  if (__builtin_mul_overflow(count, element_bytes, &bytes)) throw std::bad_alloc();
  const bool is_large = bytes >= 2 * huge_page;
  void* memory = nullptr;
  if (posix_memalign(&memory, is_large ? huge_page : memory_resource::alignment, std::max<std::size_t>(bytes, 1)) !=
      0) {
    throw std::bad_alloc();
  }
  if (is_large) madvise(memory, bytes, MADV_HUGEPAGE);  // only advice, so a refusal does not matter
  return memory;
}

}  // namespace heddle::io
