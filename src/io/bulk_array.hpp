// Memory for a file's contents. Clearing it and faulting it in by small pages would cost more than reading the file.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdlib>
#include <memory>
#include <new>
#include <type_traits>
#include <utility>

namespace heddle::io {

/// Uninitialised, and on huge pages if large. Throws `std::bad_alloc`. Release it with `std::free`.
void* allocate_bulk(std::size_t count, std::size_t element_bytes);

/// Like a vector, but new elements are uninitialised. Move-only.
template <class T>
class bulk_array {
  static_assert(std::is_trivially_copyable_v<T>);

 public:
  bulk_array() = default;
  explicit bulk_array(std::size_t size) : data_(static_cast<T*>(allocate_bulk(size, sizeof(T)))), size_(size) {}
  bulk_array(const T* first, const T* last) : bulk_array(last - first) { std::copy(first, last, data()); }

  T* data() { return data_.get(); }
  const T* data() const { return data_.get(); }
  std::size_t size() const { return size_; }
  T& operator[](std::size_t index) { return data()[index]; }
  const T& operator[](std::size_t index) const { return data()[index]; }

  /// Shrinks in place, and grows by a copy.
  void resize(std::size_t size) {
    if (size > size_) {
      bulk_array larger(size);
      std::copy_n(data(), size_, larger.data());
      data_ = std::move(larger.data_);
    }
    size_ = size;
  }

 private:
  struct release {
    void operator()(T* memory) const { std::free(memory); }
  };

  std::unique_ptr<T, release> data_;
  std::size_t size_ = 0;
};

}  // namespace heddle::io
