// Entropy and mutual information of histograms, in nats.
//
// `counts` holds as many equal histograms, one after another, as there are results. They are integers of 32 or 64 bits,
// or sums of weights in double, of which a negative one gives NaN. Results are left in the back end's memory, and have
// the same bits on every run. On the CUDA back end a call enqueues its work and returns.
#pragma once

#include <cstddef>

#include <heddle/any_span.hpp>
#include <heddle/context.hpp>
#include <heddle/view.hpp>

namespace heddle {

struct entropy_options {
  bool normalized = false;  ///< Divides by the entropy of equal counts, which gives a value from 0 to 1.
};

/// An empty histogram has an entropy of 0.
void entropy(const context& ctx, any_span counts, array_ref<double> results, const entropy_options& options = {});

/// Of a joint histogram, whose rows are the bins of a variable A and whose columns are those of B.
struct joint_information {
  double entropy_a;
  double entropy_b;
  double joint_entropy;
  double mutual_information;  ///< H(A) + H(B) - H(A, B)

  /// (H(A) + H(B)) / H(A, B), Studholme's measure: 1 for independent variables, and where H(A, B) is 0; at most 2.
  double normalized_mutual_information;
};

void mutual_information(const context& ctx, any_span counts, std::size_t rows, std::size_t columns,
                        array_ref<joint_information> results);

}  // namespace heddle
