#pragma once

#include <cstddef>

#include <heddle/context.hpp>

namespace heddle::bench {

/// Gives Thrust the context's pool, so that a baseline does not pay for cudaMalloc.
struct context_allocator {
  using value_type = char;

  context ctx;

  char* allocate(std::ptrdiff_t bytes) const { return static_cast<char*>(ctx.memory()->allocate(bytes, ctx.stream())); }
  void deallocate(char* memory, std::size_t bytes) const { ctx.memory()->deallocate(memory, bytes, ctx.stream()); }
};

}  // namespace heddle::bench
