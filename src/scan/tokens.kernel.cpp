#include "scan/kernels.h"
#include "text/cell_vector.h"

namespace otro::scan {

using namespace text;

namespace {
constexpr unsigned kByteShift = 16;
}

OTRO_KERNEL(KeepTokenEnds) {
  const KeepTokenEnds job = *this;
  Word left = 0;
  for (size_t i = job.size; i-- > 0;) {
    const Word cell = job.cells[i];
    const Mask is_text = has(cell, kText);
    const Mask ends = is_zero(left);
    const Word token = kText | (cell & 0xFFU) << kByteShift | job.last_tokens[kNumberHigh][i] << 8 |
                       job.last_tokens[kNumberLow][i];
    job.cells[i] = select(is_text, when(ends, token), cell);
    left = (left | when(ends, select(is_text, Word(job.last_tokens[kLength][i]), 1U))) - 1U;
  }
}

OTRO_KERNEL(ResolveStep) {
  for (size_t i = 0; i < size; i += kLanes32) {
    const V32 cell = load(cells + i);
    const V32 value = load(values + i);
    if (step == kTakeByte) store(hn::ShiftRight<kByteShift>(cell) & splat32(0xFF), values + i);
    if (step == kAddNumber) store(value + (cell & splat32(0xFFFF)), values + i);
    if (step == kStoreId) store(select(has(cell, kText), value | splat32(kToken), cell), cells + i);
  }
}

}  // namespace otro::scan
