// Finds each slice's lines, and the rows that lie on them. A block has a slice, and a thread a row.
#include "primitives/prefix_sum.hpp"
#include "spmv/plan/diagonal_layout.cuh"

namespace heddle::detail {
namespace {

/// Threads are in the order of the layout's bits, so that a ballot is a word of them.
class slice_row {
 public:
  __device__ explicit slice_row(const wide_pattern& matrix)
      : index(threadIdx.x % slice_shape::rows_per_lane * warp_size + threadIdx.x / slice_shape::rows_per_lane) {
    const std::size_t row = std::size_t{blockIdx.x} * slice_shape::rows + index;
    if (row >= matrix.rows) return;
    first_entry = matrix.row_offsets[row];
    const std::int64_t entries = matrix.row_offsets[row + 1] - first_entry;
    if (entries <= slice_shape::max_lines) length = static_cast<int>(entries);
    columns = matrix.column_indices.data() + first_entry;
  }

  /// Calls `visit(entry, line)` as it gives each entry a line of its own. Returns false if one finds none.
  template <class Visitor>
  __device__ bool match(const line_rule* rules, int lines, Visitor visit) const {
    if (length < 0 || length > lines) return false;
    std::uint32_t used = 0;
    // Rows mostly list their entries in the lines' order, so each search starts after the last match.
    for (int entry = 0, line = -1; entry < length; ++entry) {
      const std::int32_t column = columns[entry];
      int tries = 0;
      do {
        if (tries++ == lines) return false;
        line = line + 1 == lines ? 0 : line + 1;
      } while ((used >> line & 1) != 0 || rules[line].first + std::int64_t{index} * rules[line].step != column);
      used |= 1U << line;
      visit(entry, line);
    }
    return true;
  }

  int index;
  int length = -1;  ///< Also for a row that is too long, or past the end.
  std::int64_t first_entry = 0;
  const std::int32_t* columns = nullptr;
};

__device__ void store_ballot(std::uint32_t* words, bool bit) {
  const std::uint32_t word = __ballot_sync(all_lanes, bit);
  if (lane_index() == 0) words[threadIdx.x / warp_size] = word;
}

struct slice_survey {
  line_rule* rules;  ///< `max_lines` for each slice.
  std::int32_t* lines;
  std::uint32_t* owned;
  unsigned long long* work_taken;
};

/// The lines come from a model row: one of the commonest length, near the middle. Each of its entries stands for a
/// diagonal or a column, whichever more of the rows of that length agree with.
__global__ void __launch_bounds__(slice_shape::rows)
    survey_kernel(wide_pattern matrix, slice_survey survey, bool seek_lines) {
  __shared__ int rows_of_length[slice_shape::max_lines + 1];
  __shared__ line_rule rules[slice_shape::max_lines];
  __shared__ int best;
  __shared__ int model_index;
  __shared__ int lines;
  __shared__ int entries_taken;
  const slice_row row(matrix);

  if (threadIdx.x <= slice_shape::max_lines) rows_of_length[threadIdx.x] = 0;
  if (threadIdx.x == 0) best = lines = entries_taken = 0;
  __syncthreads();
  if (row.length > 0) atomicAdd(&rows_of_length[row.length], 1);
  __syncthreads();
  const int centrality = slice_shape::rows - 1 - (row.index ^ slice_shape::rows / 2);
  const int merit = seek_lines && row.length > 0 ? rows_of_length[row.length] << 16 | row.length << 8 | centrality : -1;
  atomicMax(&best, merit);
  __syncthreads();
  if (merit == best) {
    model_index = row.index;
    lines = row.length;
    for (int line = 0; line < row.length; ++line) rules[line] = {row.columns[line], 0};
  }
  __syncthreads();

  for (int line = 0; line < lines; ++line) {
    const bool votes = row.length == lines;
    const std::int32_t shift = votes ? row.columns[line] - rules[line].first : 0;
    const int on_diagonal = __syncthreads_count(votes && shift == row.index - model_index);
    const int on_column = __syncthreads_count(votes && shift == 0);
    if (threadIdx.x != 0) continue;
    // The product loads x along the whole line, so a diagonal must not leave the matrix.
    const std::int32_t start = rules[line].first - model_index;
    if (on_diagonal > on_column && start >= 0 && std::size_t{slice_shape::rows} + start <= matrix.columns) {
      rules[line] = {start, 1};
    }
  }
  __syncthreads();

  const bool fits = row.match(rules, lines, [](int, int) {});
  if (fits) atomicAdd(&entries_taken, row.length);
  __syncthreads();
  const bool is_full = entries_taken >= plan_tuning::least_diagonal_fill * lines * slice_shape::rows;
  const bool is_owned = is_full ? fits : row.length == 0;
  store_ballot(survey.owned + blockIdx.x * slice_shape::words, is_owned);
  if (static_cast<int>(threadIdx.x) < lines) {
    survey.rules[blockIdx.x * slice_shape::max_lines + threadIdx.x] = rules[threadIdx.x];
  }
  const int rows_taken = __syncthreads_count(is_owned);
  if (threadIdx.x == 0) {
    survey.lines[blockIdx.x] = is_full ? lines : 0;
    atomicAdd(survey.work_taken, rows_taken + (is_full ? entries_taken : 0));
  }
}

__global__ void __launch_bounds__(slice_shape::rows)
    place_kernel(wide_pattern matrix, diagonal_view layout, std::uint32_t* present, std::int64_t* slot_of_entry) {
  const slice_row row(matrix);
  const std::int64_t first = layout.first_line[blockIdx.x];
  const auto lines = static_cast<int>(layout.first_line[blockIdx.x + 1] - first);
  std::uint32_t used = 0;
  if (owns(layout, std::size_t{blockIdx.x} * slice_shape::rows + row.index)) {
    row.match(layout.rules + first, lines, [&](int entry, int line) {
      slot_of_entry[row.first_entry + entry] = (first + line) * slice_shape::rows + threadIdx.x;
      used |= 1U << line;
    });
  }
  for (int line = 0; line < lines; ++line) {
    store_ballot(present + (first + line) * slice_shape::words, (used >> line & 1) != 0);
  }
}

struct lines_of {
  const std::int32_t* lines;
  __device__ std::int32_t operator()(std::size_t slice) const { return lines[slice]; }
};

struct pack_rule {
  slice_survey survey;
  const std::int64_t* first_line;
  line_rule* packed;

  __device__ void operator()(std::size_t i) const {
    const std::size_t slice = i / slice_shape::max_lines;
    const auto line = static_cast<int>(i % slice_shape::max_lines);
    if (line < survey.lines[slice]) packed[first_line[slice] + line] = survey.rules[i];
  }
};

}  // namespace

diagonal_layout::diagonal_layout(const cuda_executor& exec, const wide_pattern& matrix)
    : first_line_(exec.context(), 0),
      owned_(exec.context(), 0),
      rules_(exec.context(), 0),
      present_(exec.context(), 0) {
  const context& ctx = exec.context();
  const std::size_t work = matrix.rows + matrix.column_indices.size();
  if (matrix.rows == 0) return;

  const auto slices = static_cast<std::uint32_t>(ceil_div(matrix.rows, slice_shape::rows));
  buffer<line_rule> loose_rules(ctx, std::size_t{slices} * slice_shape::max_lines);
  buffer<std::int32_t> lines(ctx, slices);
  buffer<std::uint32_t> owned(ctx, std::size_t{slices} * slice_shape::words);
  buffer<unsigned long long> work_taken(ctx, 1);
  const slice_survey survey{loose_rules.data(), lines.data(), owned.data(), work_taken.data()};
  const auto share_taken = [&](bool seek_lines) {
    ctx.fill_bytes(work_taken.data(), 0, work_taken.size_bytes());
    exec.launch(survey_kernel, {slices, slice_shape::rows}, matrix, survey, seek_lines);
    return static_cast<double>(work_taken.read(0)) / static_cast<double>(work);
  };
  const bool has_lines = work >= plan_tuning::large_entries && share_taken(true) >= plan_tuning::least_diagonal_share;
  if (!has_lines && share_taken(false) == 0) return;

  slices_ = slices;
  owned_ = std::move(owned);
  first_line_ = offsets_of(exec, slices, lines_of{lines.data()});
  rules_ = buffer<line_rule>(ctx, first_line_.read(slices));
  present_ = buffer<std::uint32_t>(ctx, rules_.size() * slice_shape::words);
  for_each_index(exec, loose_rules.size(), pack_rule{survey, first_line_.data(), rules_.data()});
}

void diagonal_layout::place(const cuda_executor& exec, const wide_pattern& matrix, std::int64_t* slot_of_entry) {
  if (slices_ != 0) {
    exec.launch(place_kernel, {slices_, slice_shape::rows}, matrix, view(), present_.data(), slot_of_entry);
  }
}

}  // namespace heddle::detail
