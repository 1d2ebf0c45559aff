#pragma once

#include <memory>

#include <heddle/memory_resource.hpp>

namespace heddle::detail {

/// The default memory of CUDA contexts: one stream-ordered pool per device, so that a context is cheap to make.
std::shared_ptr<memory_resource> shared_pool(int device);

}  // namespace heddle::detail
