#include "tokenizer/ids.h"

namespace otro {

using namespace ct;

OTRO_KERNEL(AdjustCount) {
  *count = *count + extra;
  if (rounds) *count = step.quotient(*count + (step.value - 1)) * step.value;
  *count = select(*count < *least, *least, *count);
}

OTRO_KERNEL(KeepSome) {
  const KeepSome job = *this;
  const Word first =
      when(Mask::from_public(job.keeps_last), *job.count - min(*job.count, job.most));
  for (size_t i = 0; i < job.size; ++i) {
    job.cells[i] = when(static_cast<uint32_t>(i) - first < job.most, job.cells[i]);
  }
}

OTRO_KERNEL(AlignRight) {
  const AlignRight job = *this;
  const Word room = static_cast<uint32_t>(job.size);
  const Word distance = room - min(*job.count, room);
  for (size_t step = 1; step <= job.size; step *= 2) {
    const Mask moves = ~is_zero(distance & static_cast<uint32_t>(step));
    for (size_t i = job.size; i-- > 0;) {
      job.ids[i] = select(moves, i >= step ? job.ids[i - step] : job.pad_id, job.ids[i]);
    }
  }
}

OTRO_KERNEL(WriteIds) {
  for (size_t i = 0; i < size; ++i) {
    ids[i] = select(has(cells[i], text::kToken), cells[i] & text::kPayload, pad_id);
  }
}

}  // namespace otro
