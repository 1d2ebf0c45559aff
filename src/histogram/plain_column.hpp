#pragma once

#include <heddle/count_span.hpp>
#include <heddle/count_strategy.hpp>

#include "histogram/job.hpp"

namespace heddle::detail {

/// `multi_pass` on a GPU for the commonest histogram: one contiguous array on equal bins. Its kernels know the type, so
/// they load whole vectors. Returns false, having done nothing, for any other job.
bool count_plain_column(const context& ctx, const histogram_job& job, count_span counts, const count_options& options);

}  // namespace heddle::detail
