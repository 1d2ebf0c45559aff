// The exceptions that heddle throws.
#pragma once

#include <stdexcept>
#include <string>
#include <type_traits>

namespace heddle {

class error : public std::runtime_error {
 public:
  /// The message is `parts`, which are strings and integers, joined.
  template <class... Parts>
    requires(!std::is_base_of_v<std::exception, Parts> && ...)
  explicit error(const Parts&... parts) : std::runtime_error((text(parts) + ...)) {}

 private:
  template <class Part>
  static std::string text(const Part& part) {
    if constexpr (std::is_integral_v<Part>) {
      return std::to_string(part);
    } else {
      return std::string(part);
    }
  }
};

/// The arguments are wrong. Nothing has been written.
struct argument_error : error {
  using error::error;
};

/// The named strategy or back end cannot serve this input on this machine. Nothing has been written.
struct unsupported_error : error {
  using error::error;
};

/// An allocation failed. The context still works.
struct out_of_memory : error {
  using error::error;
};

/// A call to the CUDA runtime failed.
struct cuda_error : error {
  using error::error;
};

}  // namespace heddle
