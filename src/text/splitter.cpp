#include "text/splitter.h"

namespace otro::text {
namespace {

using model::SplitBehavior;

constexpr uint32_t kAlways = 0b1111;
constexpr uint32_t kIntoDelimiter = 0b0010;
constexpr uint32_t kOutOfDelimiter = 0b0100;

uint32_t cut_rule(SplitBehavior behavior) {
  switch (behavior) {
    case SplitBehavior::kContiguous:
      return kIntoDelimiter | kOutOfDelimiter;
    case SplitBehavior::kMergedWithPrevious:
      return kAlways & ~kIntoDelimiter;
    case SplitBehavior::kMergedWithNext:
      return kAlways & ~kOutOfDelimiter;
    default:
      return kAlways;
  }
}

}  // namespace

void Splitter::apply(Cells& cells, const RunOptions& options) const {
  ct::run(CutSegments{cells.data(), matcher.find(cells, options.threads).data(), cells.size(),
                      invert ? 1U : 0U, cut_rule(behavior),
                      behavior == SplitBehavior::kRemoved ? 1U : 0U});
}

}  // namespace otro::text
