// cuSPARSE's products, timed with their scratch allocated beforehand.
#pragma once

#include <cstdint>

#include "spmv/corpus.hpp"

namespace heddle::bench {

enum class cusparse_product : std::uint8_t {
  csr,               ///< The faster of its two algorithms.
  csr_preprocessed,  ///< Likewise.
  csr_transposed,
  coo,
  sliced_ell,  ///< Skipped where padding would treble the matrix.
};

template <class T>
double time_cusparse(spmv_job<T>& job, cusparse_product product);

}  // namespace heddle::bench
