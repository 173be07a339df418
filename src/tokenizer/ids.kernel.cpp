#include "tokenizer/ids.h"

namespace otro {

OTRO_KERNEL(AdjustCount) {
  *count = *count + extra;
  if (rounds) *count = step.quotient(*count + (step.value - 1)) * step.value;
}

OTRO_KERNEL(WriteIds) {
  for (size_t i = 0; i < size; ++i) {
    ids[i] = select(has(cells[i], text::kToken), cells[i] & text::kPayload, pad_id);
  }
}

}  // namespace otro
