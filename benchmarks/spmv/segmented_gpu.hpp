// The CSR product as a user would write it from a segmented reduce.
#pragma once

#include "spmv/corpus.hpp"

namespace heddle::bench {

template <class T>
double time_own_functor(spmv_job<T>& job);

template <class T>
double time_cub_segmented(spmv_job<T>& job);

}  // namespace heddle::bench
