// An array in a context's memory, for callers who have no Thrust.
#pragma once

#include <cstddef>
#include <limits>
#include <type_traits>
#include <utility>
#include <vector>

#include <heddle/context.hpp>
#include <heddle/error.hpp>
#include <heddle/view.hpp>

namespace heddle {

namespace detail {

/// Brings one element of an array in the context's memory to the host. Blocks.
template <class T>
T read(const context& ctx, span<const T> elements, std::size_t index) {
  if (index >= elements.size()) throw argument_error("there is no element ", index, " among ", elements.size());
  T value{};
  ctx.copy_bytes(&value, elements.data() + index, sizeof(T));
  ctx.synchronize();
  return value;
}

}  // namespace detail

/// Allocated and freed in the order of the context's stream. Move-only.
template <class T>
class buffer {
  static_assert(std::is_trivially_copyable_v<T>);

 public:
  using value_type = T;

  /// `size` uninitialised elements.
  buffer(context ctx, std::size_t size) : context_(std::move(ctx)), size_(size) {
    if (size > std::numeric_limits<std::ptrdiff_t>::max() / sizeof(T)) {
      throw out_of_memory("cannot allocate ", size, " elements of ", sizeof(T), " bytes");
    }
    if (size != 0) data_ = static_cast<T*>(context_.memory()->allocate(size_bytes(), context_.stream()));
  }

  static buffer zeros(const context& ctx, std::size_t size) {
    buffer result(ctx, size);
    ctx.fill_bytes(result.data_, 0, result.size_bytes());
    return result;
  }

  /// A copy of a host range. Blocks.
  template <contiguous Range>
  buffer(context ctx, const Range& host) : buffer(std::move(ctx), host.size()) {
    copy_from(host);
  }

  // The context is copied so that `other` stays a usable, empty buffer.
  // NOLINTNEXTLINE(performance-move-constructor-init)
  buffer(buffer&& other) noexcept : context_(other.context_) { swap(other); }

  buffer& operator=(buffer&& other) noexcept {
    buffer(std::move(other)).swap(*this);
    return *this;
  }

  ~buffer() {
    if (data_ != nullptr) context_.memory()->deallocate(data_, size_bytes(), context_.stream());
  }

  T* data() { return data_; }
  const T* data() const { return data_; }
  std::size_t size() const { return size_; }
  std::size_t size_bytes() const { return size_ * sizeof(T); }

  /// Blocks, so `host` may change afterwards.
  void copy_from(span<const T> host) { copy(data_, host.data(), host.size()); }

  /// Blocks until earlier work on the context, and the copy, are done.
  void copy_to(span<T> host) const { copy(host.data(), data_, host.size()); }

  /// One element. Blocks, as `copy_to` does.
  T read(std::size_t index) const { return detail::read(context_, span<const T>(data_, size_), index); }

  /// Blocks, as `copy_to` does.
  std::vector<T> to_vector() const {
    std::vector<T> host(size_);
    copy_to(host);
    return host;
  }

 private:
  void swap(buffer& other) noexcept {
    std::swap(context_, other.context_);
    std::swap(data_, other.data_);
    std::swap(size_, other.size_);
  }

  void copy(T* to, const T* from, std::size_t host_size) const {
    if (host_size != size_) {
      throw argument_error("the buffer has ", size_, " elements but the host range has ", host_size);
    }
    context_.copy_bytes(to, from, size_bytes());
    context_.synchronize();
  }

  context context_;
  T* data_ = nullptr;
  std::size_t size_ = 0;
};

template <contiguous Range>
buffer(context, const Range&) -> buffer<std::remove_const_t<element_of<const Range>>>;

}  // namespace heddle
