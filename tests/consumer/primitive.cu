// Needs the flags that the target exports: C++20, extended lambdas and OpenMP.
#include <iostream>

#include <heddle/primitives/for_each.hpp>

int main() try {
  const auto ctx = heddle::cuda_available() ? heddle::context::cuda() : heddle::context::cpu();
  heddle::buffer<std::size_t> squares(ctx, 100'000);
  std::size_t* const to = squares.data();
  const auto square = [=] __host__ __device__(std::size_t i) { to[i] = i * i; };
  heddle::with_executor(ctx, [&](const auto& exec) { heddle::for_each_index(exec, squares.size(), square); });
  return squares.read(99'999) == 9'999'800'001 ? 0 : 1;
} catch (const std::exception& failure) {
  std::cerr << failure.what() << '\n';
  return 1;
}
