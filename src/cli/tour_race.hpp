// The TSP strategies head to head, for `--compare` and the demo.
#pragma once

#include <heddle/compare.hpp>
#include <heddle/tsp.hpp>

namespace heddle::cli {

/// Tours agree if they are as long as `length`, to within `tolerance`.
comparison race_tours(const context& ctx, const distance_view& distances, const tsp_options& options, double length,
                      double tolerance, const compare_options& limits = {});

}  // namespace heddle::cli
