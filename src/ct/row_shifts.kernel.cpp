#include "ct/row_shifts.h"

#include "ct/vector.h"

namespace otro::ct {

OTRO_KERNEL(MergeFourRows) {
  const MergeFourRows job = *this;
  V8 masks[4];
  OTRO_UNROLL
  for (uint32_t j = 0; j < 4; ++j) {
    masks[j] = splat_byte(when(equal(*job.shifts[j] >> 2 * job.digit & 3U, j), UINT32_MAX));
  }
  for (size_t unit = 0; unit < job.bytes; unit += kUnitBytes) {
    OTRO_UNROLL
    for (size_t i = 0; i < kUnitBytes; i += kLanes8) {
      V8 sum = splat8(0);
      OTRO_UNROLL
      for (size_t j = 0; j < 4; ++j) sum |= load(job.rows[j] + unit + i) & masks[j];
      store(sum, job.merged + unit + i);
    }
  }
}

}  // namespace otro::ct
