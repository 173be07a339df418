#include "scan/kernels.h"
#include "text/cell_vector.h"

namespace otro::scan {

using namespace text;

namespace {
constexpr unsigned kByteShift = 16;
}

OTRO_KERNEL(KeepTokenEnds) {
  const KeepTokenEnds job = *this;
  for (size_t i = 0; i < job.size; i += kLanes32) {
    const auto plane = [&](size_t which)
                           OTRO_INLINED { return load_widened(job.last_tokens[which] + i); };
    const V32 cell = load(job.cells + i);
    const V32 token = splat32(kText) | hn::ShiftLeft<kByteShift>(cell & splat32(0xFF)) |
                      hn::ShiftLeft<8>(plane(kNumberHigh)) | plane(kNumberLow);
    store(select(has(cell, kText), unless(plane(kLength) == splat32(0), token), cell),
          job.cells + i);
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
