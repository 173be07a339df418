#include "oram/permutation.h"

#include "ct/vector.h"

namespace otro::oram {

using namespace ct;

OTRO_KERNEL(FeistelRound) {
  const FeistelRound job = *this;
  const V32 low_mask = splat32((1U << job.low_bits) - 1);
  const V32 range = splat32(job.highs);
  const auto shift = static_cast<int>(job.low_bits);
  for (size_t i = 0; i < job.count; i += kLanes32) {
    const V32 word = load(job.random + i);
    V32 low = load(job.numbers + i) & low_mask;
    V32 high = hn::ShiftRightSame(load(job.numbers + i), shift);
    if (job.changes_high) {
      // word * highs / 2^32, in two halves.
      const V32 fraction = hn::ShiftRight<16>((word & splat32(0xFFFF)) * range);
      high = high + hn::ShiftRight<16>(hn::ShiftRight<16>(word) * range + fraction);
      high = hn::Min(high, high - range);
    } else {
      low = (low + word) & low_mask;
    }
    store(hn::ShiftLeftSame(high, shift) | low, job.numbers + i);
    store(job.changes_high ? high : low, job.random + i);
  }
}

}  // namespace otro::oram
