// Large files are read and parsed on all cores.
#pragma once

#include <cstddef>
#include <exception>
#include <vector>

namespace heddle::io {

/// Calls `work(i)` for each piece, in parallel. If some throw, it throws what the earliest of them did.
template <class Work>
void for_each_piece(std::size_t pieces, Work work) {
  std::vector<std::exception_ptr> failures(pieces);
#pragma omp parallel for schedule(dynamic) if (pieces > 1)
  for (std::size_t i = 0; i < pieces; ++i) {
    try {
      work(i);
    } catch (...) {
      failures[i] = std::current_exception();
    }
  }
  for (const std::exception_ptr& failure : failures) {
    if (failure) std::rethrow_exception(failure);
  }
}

}  // namespace heddle::io
