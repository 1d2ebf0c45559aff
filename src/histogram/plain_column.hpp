#pragma once

#include <heddle/count_span.hpp>
#include <heddle/count_strategy.hpp>

#include "histogram/job.hpp"

namespace heddle::detail {

/// Counts the commonest histogram, of one contiguous array on equal bins, with code that knows the type and so loads
/// whole vectors. Only each back end's strategy for few bins has it. Returns false, having done nothing, for the rest.
bool count_plain_column(const context& ctx, const histogram_job& job, const axis& first_axis, count_span counts,
                        const count_options& options);

}  // namespace heddle::detail
