#include "format/id_arrays.h"

namespace otro::format {

using namespace ct;

OTRO_KERNEL(NarrowIds) {
  const NarrowIds job = *this;
  for (size_t i = 0; i < job.size; ++i) {
    const Word low = job.halves[2 * i];
    const Word high = job.halves[2 * i + 1];
    job.ids[i] = select(is_zero(high) | equal(low & high, UINT32_MAX), low, kNoSuchId);
  }
}

OTRO_KERNEL(FillPadding) {
  const FillPadding job = *this;
  for (size_t i = 0; i < job.size; ++i) {
    const Mask is_padding = equal(job.ids[i], UINT32_MAX);
    job.ids[i] = select(is_padding, job.pad_id, job.ids[i]);
    job.mask[i] = unless(is_padding, 1U);
  }
}

}  // namespace otro::format
