// The shortest round for each of a day's vans, all in one call.
#include <cmath>
#include <iostream>
#include <random>
#include <vector>

#include <heddle/tsp.hpp>

int main() try {
  constexpr std::size_t vans = 200;
  constexpr std::size_t room = 11;  // for the depot and up to ten stops

  // Each van has a row of places, in kilometres. The first is the depot, at the origin.
  std::mt19937 random(1);
  std::uniform_real_distribution<double> kilometres(-10, 10);
  std::vector<double> places(vans * room * 2);
  std::vector<std::int32_t> sizes(vans);
  for (std::size_t i = 0; i < places.size(); ++i) places[i] = i / 2 % room == 0 ? 0 : kilometres(random);
  for (auto& size : sizes) size = static_cast<std::int32_t>(5 + random() % (room - 4));

  const auto ctx = heddle::cuda_available() ? heddle::context::cuda() : heddle::context::cpu();
  const heddle::buffer stored_places(ctx, places);
  const heddle::buffer stored_sizes(ctx, sizes);
  heddle::buffer<std::int32_t> orders(ctx, vans * room);
  heddle::buffer<heddle::tour_summary> summaries(ctx, vans);
  const cuda::std::mdspan table(stored_places.data(), vans, room, 2);
  heddle::solve_tsp_batch(ctx, heddle::coordinates(table), orders, summaries, {.sizes = stored_sizes});

  double total = 0;
  for (const heddle::tour_summary& summary : summaries.to_vector()) total += summary.length;
  std::cout << vans << " vans drive " << total << " km. The first visits";
  for (std::int32_t i = 0; i < sizes[0]; ++i) std::cout << ' ' << orders.read(i);
  std::cout << '\n';

  // Trying every order of the first van's stops finds none shorter.
  const auto first_van = heddle::as_matrix(heddle::as_span(stored_places).first(2 * sizes[0]), sizes[0], 2);
  const auto best =
      heddle::solve_tsp(ctx, heddle::coordinates(first_van), {.strategy = heddle::tsp_strategy::exhaustive});
  return std::isfinite(total) && std::abs(best.length - summaries.read(0).length) < 1e-9 ? 0 : 1;
} catch (const std::exception& failure) {
  std::cerr << failure.what() << '\n';
  return 1;
}
