// The 256 x 256 histogram on the GPU: every strategy, the peers, and the time to read the input.
#include <cub/device/device_transform.cuh>
#include <thrust/adjacent_difference.h>
#include <thrust/binary_search.h>
#include <thrust/iterator/counting_iterator.h>
#include <thrust/iterator/transform_iterator.h>
#include <thrust/sort.h>

#include <heddle/primitives/count.hpp>

#include "context_allocator.hpp"
#include "histogram/cub_histogram.cuh"
#include "histogram/joint_job.hpp"

namespace heddle::bench {
namespace {

struct pair_key {
  __host__ __device__ int operator()(int a, int b) const { return a * joint_side + b; }
};

template <class T>
struct pair_key_at {
  const T* a;
  const T* b;
  __host__ __device__ int operator()(int i) const { return pair_key()(a[i], b[i]); }
};

template <class T>
auto keys_of(const T* a, const T* b) {
  return thrust::make_transform_iterator(thrust::counting_iterator<int>(0), pair_key_at<T>{a, b});
}

template <class T, class Keys, class Prepare>
double time_cub_histogram(joint_job<T>& job, Keys keys, Prepare prepare) {
  const auto histogram = cub_histogram(job.ctx, keys, job.a.size(), as_span(job.counts));
  return job.time([&] {
    prepare();
    histogram();
  });
}

template <class T>
double cub_through_iterator(joint_job<T>& job) {
  return time_cub_histogram(job, keys_of(job.a.data(), job.b.data()), [] {});
}

template <class T>
double pack_then_cub(joint_job<T>& job) {
  buffer<std::uint16_t> keys(job.ctx, job.a.size());
  return time_cub_histogram(job, keys.data(), [&] {
    cub::DeviceTransform::Transform(cuda::std::tuple(job.a.data(), job.b.data()), keys.data(),
                                    static_cast<int>(keys.size()), pair_key());
  });
}

/// The textbook version. The sorts work in place, so it starts by copying the input.
template <class T>
double thrust_sort(joint_job<T>& job) {
  const auto size = static_cast<int>(job.a.size());
  buffer<T> a(job.ctx, size);
  buffer<T> b(job.ctx, size);
  context_allocator allocator{job.ctx};
  const auto policy = thrust::cuda::par_nosync(allocator);
  return job.time([&] {
    job.ctx.copy_bytes(a.data(), job.a.data(), a.size_bytes());
    job.ctx.copy_bytes(b.data(), job.b.data(), b.size_bytes());
    thrust::stable_sort_by_key(policy, b.data(), b.data() + size, a.data());
    thrust::stable_sort_by_key(policy, a.data(), a.data() + size, b.data());
    const auto sorted = keys_of(a.data(), b.data());
    const thrust::counting_iterator<int> next_bin(1);
    std::uint32_t* counts = job.counts.data();
    thrust::lower_bound(policy, sorted, sorted + size, next_bin, next_bin + joint_bins, counts);
    thrust::adjacent_difference(policy, counts, counts + joint_bins, counts);
  });
}

template <class T>
double own_functor(joint_job<T>& job) {
  const cuda_executor exec(job.ctx);
  return job.time([&] { count_keys(exec, samples(job.a, job.b), pair_key(), job.counts); });
}

enum class field : std::uint8_t { everyone, automatic_only };

/// Adds the benchmarks of one size, and returns a maker of the ratios between them on every distribution.
template <class T>
auto add_size(const std::string& label, std::size_t size, field entrants, std::size_t skew = 0) {
  const std::string prefix = "histogram2d/" + label + "/" + name(element_type_of<T>) + "/";
  for (const auto& [shape, shape_name] : datasets::distributions) {
    const std::string input = prefix + std::string(shape_name);
    const datasets::key_recipe recipe{.shape = shape, .size = size};
    const auto add_entrant = [&](std::string_view entrant, auto time) {
      add(input + "/" + std::string(entrant),
          [=] { return time(fixture<joint_job<T>>(input, context::cuda(), recipe, skew)); });
    };
    add_entrant("read_once", [](auto& job) { return job.time_reading(); });
    for (const auto& entry : strategies<histogram_strategy>) {
      if (entrants == field::automatic_only && entry.id != histogram_strategy::automatic) continue;
      add_entrant(entry.name, [id = entry.id](auto& job) { return job.time(id); });
    }
    add_entrant("own_functor", own_functor<T>);
    if (entrants == field::automatic_only) continue;
    add_entrant("cub", cub_through_iterator<T>);
    add_entrant("pack_then_cub", pack_then_cub<T>);
    add_entrant("thrust_sort", thrust_sort<T>);
  }
  // A peer named with its own distribution, such as "uniform/automatic", is the same for all of them.
  return [prefix](const std::string& ours, const std::string& peer) {
    std::vector<speedup> ratios;
    for (const auto& entry : datasets::distributions) {
      std::string input = prefix;
      input.append(entry.name).append("/");
      ratios.push_back({input + ours, {(peer.find('/') == std::string::npos ? input : prefix) + peer}});
    }
    return ratios;
  };
}

template <class T>
void add_type(double large_read_share) {
  const std::string pairs = " " + name(element_type_of<T>) + " pairs: ";
  const auto main_job = add_size<T>("10Mi", 10 << 20, field::everyone);
  add_target("10 Mi" + pairs + "automatic against CUB", 4, main_job("automatic", "cub"));
  add_target("10 Mi" + pairs + "automatic against packing, then CUB", 3, main_job("automatic", "pack_then_cub"));
  add_target("10 Mi" + pairs + "automatic against reading once", 0.8, main_job("automatic", "read_once"));
  add_target("10 Mi" + pairs + "sort against Thrust's", sizeof(T) == 4 ? 4 : 0, main_job("sort", "thrust_sort"));
  add_target("10 Mi" + pairs + "own functor against histogram2d", 1 / 1.1, main_job("own_functor", "automatic"));

  const auto large = add_size<T>("256Mi", 1 << 28, field::automatic_only);
  add_target("2^28" + pairs + "automatic against reading once", large_read_share, large("automatic", "read_once"));
  add_target("2^28" + pairs + "automatic against itself on uniform data", 1 / 1.3,
             large("automatic", "uniform/automatic"));

  const auto odd = add_size<T>("unaligned", 37'000'001, field::automatic_only, 1);
  add_target("37,000,001 unaligned" + pairs + "automatic against reading once", 0, odd("automatic", "read_once"));
}

const suite joint_gpu(suite::needs::gpu, [] {
  add_type<std::int32_t>(0.95);
  add_type<std::uint8_t>(0.7);
  const auto image = add_size<std::uint8_t>("512x512", std::size_t{512} * 512, field::everyone);
  add_target("512 x 512 image pair: automatic against CUB", 4, image("automatic", "cub"));
});

}  // namespace
}  // namespace heddle::bench
