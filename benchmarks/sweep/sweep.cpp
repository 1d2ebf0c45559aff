// Every call of the catalogue on both back ends, from tiny to ten times the usual size, beside its peers and the time
// to read its bytes once.
#include <algorithm>

#include "harness.hpp"
#include "sweep/peers.hpp"

namespace heddle::bench {
namespace {

using catalogue::call;

struct extent {
  std::string name;
  std::size_t size;
  std::size_t offset = 0;
};

std::vector<extent> extents_of(const call& entry) {
  return {{"tiny", 100},
          {"odd", entry.usual_size / 100 | 1},
          {"unaligned", entry.usual_size / 3, 1},
          {"tenfold", 10 * entry.usual_size}};
}

/// The first to run sets the result that the others must give: a peer, if there is one.
struct job {
  job(backend on, const call& entry, const extent& size)
      : data(on == backend::cuda ? context::cuda() : context::cpu(), {.offset = size.offset}),
        automatic(entry.prepare(data, size.size).back().run),
        judge(same_as_first(data.ctx, first_output())) {}

  span<std::uint8_t> first_output() const {
    const auto found = std::ranges::find(data.arrays(), true, &catalogue::operands::array::is_output);
    return found != data.arrays().end() ? found->bytes : span<std::uint8_t>();
  }

  double time_reading() const {
    std::vector<any_span> arrays;
    arrays.reserve(data.arrays().size());
    for (const auto& array : data.arrays()) arrays.emplace_back(array.bytes);
    return median_microseconds(data.ctx, [&] { read_once(data.ctx, arrays); }, {.budget_seconds = 0.02});
  }

  catalogue::operands data;
  std::function<void()> automatic;
  referee judge;
};

void add_sweep(backend on, const std::vector<peer>& peers) {
  std::vector<speedup> ratios;
  std::vector<speedup> tiny_ratios;  // of fixed costs, which would hide the others
  std::vector<std::string> small_calls;
  for (const call& entry : catalogue::all_calls()) {
    for (const extent& size : extents_of(entry)) {
      const std::string prefix = "sweep/" + std::string(name(on)) + "/" + entry.name + "/" + size.name + "/";
      const auto made = [=]() -> auto& { return fixture<job>(prefix, on, entry, size); };
      const auto time = [=](const std::function<void()>& run, stopwatch clock = stopwatch::device) {
        return checked_time(made().data.ctx, run, made().judge, clock);
      };
      add(prefix + "read_once", [=] { return made().time_reading(); });
      speedup ratio{prefix + "automatic", {}};
      for (const peer& rival : peers) {
        if (rival.call != entry.name) continue;
        add(ratio.peers.emplace_back(prefix + rival.name), [=] { return time(rival.prepare(made().data)); });
      }
      add(ratio.ours, [=] { return time(made().automatic, entry.blocks ? stopwatch::wall : stopwatch::device); });
      if (!ratio.peers.empty()) (size.name == "tiny" ? tiny_ratios : ratios).push_back(ratio);
      if (on == backend::cuda && size.name == "tiny" && !entry.blocks && !entry.copies) {
        add(small_calls.emplace_back(prefix + "enqueue"), [=] { return time(made().automatic, stopwatch::enqueue); });
      }
    }
  }
  add_target("every call on " + std::string(name(on)) + ": against its best peer", 0.9, ratios);
  add_target("the same on 100 elements", 0.9, tiny_ratios);
  add_time_limit("the host's time for a small CUDA call", 10, small_calls);
}

const suite sweep_cpu(suite::needs::nothing, [] { add_sweep(backend::cpu, cpu_peers()); });
#if HEDDLE_HAS_CUDA
const suite sweep_gpu(suite::needs::gpu, [] { add_sweep(backend::cuda, gpu_peers()); });
#endif

}  // namespace
}  // namespace heddle::bench
