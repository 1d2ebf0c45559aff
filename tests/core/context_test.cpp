#include "support/backends.hpp"

namespace heddle::test {

TEST_CASE("a CPU context has the threads it is given", "[core]") {
  CHECK(context::cpu({.threads = 5}).hardware().processors == 5);
  CHECK(context::cpu({.threads = 1}).description() == "CPU, 1 thread");
  CHECK(context::cpu().hardware().processors >= 1);
  CHECK_THROWS_SAYING(context::cpu({.threads = -2}), argument_error, "threads is -2");
}

TEST_CASE("a CUDA context exists exactly where a GPU does", "[core]") {
  if (cuda_available()) {
    CHECK(context::cuda().backend() == backend::cuda);
  } else {
    CHECK_THROWS_AS(context::cuda(), unsupported_error);
  }
}

TEST_CASE("shared memory can be limited, but not raised - on_cuda", "[core]") {
  const std::size_t all = on_cuda::make().hardware().shared_memory;
  CHECK(on_cuda_48kb::make().hardware().shared_memory == 49152);
  CHECK(context::cuda(nullptr, {.shared_memory_limit = 1 << 30}).hardware().shared_memory == all);
  CHECK_THROWS_SAYING(context::cuda(nullptr, {.shared_memory_limit = 48}), argument_error, "the least is 49152");
}

TEMPLATE_TEST_CASE("a context knows how much memory is free", "[core]", on_cpu, on_cuda) {
  const std::size_t bytes = TestType::make().available_memory();
  CHECK(bytes > std::size_t{1} << 24);
  CHECK(bytes < std::size_t{1} << 50);
}

}  // namespace heddle::test
