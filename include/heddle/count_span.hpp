// The output of counting: an array of 32- or 64-bit integers.
#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <type_traits>

#include <heddle/detail/host_device.hpp>
#include <heddle/named_bytes.hpp>
#include <heddle/view.hpp>

namespace heddle {

template <class T>
concept counter = std::integral<T> && !std::is_const_v<T> && (sizeof(T) == 4 || sizeof(T) == 8);

/// The width is a run-time value: hot loops count elsewhere, so one kernel serves both at no cost.
class count_span {
 public:
  template <contiguous Range>
    requires counter<element_of<Range>>
  count_span(Range&& range)
      : data_(as_span(range).data()), size_(range.size()), max_count_(std::numeric_limits<element_of<Range>>::max()) {}

  HEDDLE_HOST_DEVICE std::size_t size() const { return size_; }
  void* address() const { return data_; }
  std::size_t size_bytes() const { return size_ * (is_wide() ? sizeof(std::uint64_t) : sizeof(std::uint32_t)); }
  named_bytes bytes(std::string_view name) const { return {name, data_, size_bytes()}; }
  std::uint64_t max_count() const { return max_count_; }

  /// Calls `visitor` with a pointer to the counters, as unsigned integers of their width.
  HEDDLE_CALLS_EITHER_SIDE
  template <class Visitor>
  HEDDLE_HOST_DEVICE auto visit(Visitor visitor) const {
    return is_wide() ? visitor(static_cast<std::uint64_t*>(data_)) : visitor(static_cast<std::uint32_t*>(data_));
  }

 private:
  HEDDLE_HOST_DEVICE bool is_wide() const { return max_count_ > UINT32_MAX; }

  void* data_;
  std::size_t size_;
  std::uint64_t max_count_;
};

}  // namespace heddle
