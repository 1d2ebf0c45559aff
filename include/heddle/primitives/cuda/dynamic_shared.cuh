#pragma once

namespace heddle::detail {

extern __shared__ uint4 dynamic_shared_vectors[];

/// The shared memory that the launch asked for, aligned to 16 bytes.
template <class T>
__device__ __forceinline__ T* dynamic_shared() {
  return reinterpret_cast<T*>(dynamic_shared_vectors);
}

}  // namespace heddle::detail
