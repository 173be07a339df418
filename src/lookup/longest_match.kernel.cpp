#include "lookup/longest_match.h"

#include "ct/vector.h"

namespace otro::lookup {

using namespace ct;

OTRO_KERNEL(KeepLongest) {
  constexpr size_t kPlanes = LongestMatches::kPlanes;
  const V8 zero = splat8(0);
  for (size_t at = 0; at < count; at += kLanes8) {
    V8 best[kPlanes] = {zero, zero, zero, zero, zero};
    for (size_t level = 0; level < levels; ++level) {
      const auto& found = candidates[level].planes;
      const auto is_miss = load(found[Candidates::kNumberLow] + at) == zero;
      OTRO_UNROLL
      for (size_t i = 0; i < kPlanes; ++i) {
        const V8 plane =
            i == LongestMatches::kLength ? splat8(lengths[level]) : load(found[i] + at);
        best[i] = select(is_miss, best[i], plane);
      }
    }
    OTRO_UNROLL
    for (size_t i = 0; i < kPlanes; ++i) store(best[i], longest[i] + at);
  }
}

}  // namespace otro::lookup
