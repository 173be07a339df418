#include "text/cells.h"

#include "text/cell_vector.h"

namespace otro::text {

OTRO_KERNEL(FromBytes) {
  const Word used = *length;
  size_t i = 0;
  for (; i + kLanes32 <= capacity; i += kLanes32) {
    const V32 text = load_widened(bytes + i) | splat32(kText);
    store(when(positions_from(i) < splat32(used), text), cells + i);
  }
  for (; i < capacity; ++i)
    cells[i] = when(Word(static_cast<uint32_t>(i)) < used, bytes[i] | kText);
}

OTRO_KERNEL(ToBytes) {
  for (size_t i = 0; i < size; ++i) bytes[i] = low_byte(cells[i]);
}

OTRO_KERNEL(CutAtGaps) {
  // Backwards, so that no load waits for the store before it.
  for (size_t end = round_up(size, kLanes32); end > 0; end -= kLanes32) {
    Word* at = cells + end - kLanes32;
    const V32 cell = load(at);
    const auto starts = has(hn::AndNot(load(at - 1), cell), kText);
    store(without(cell, kCut) | when(starts, splat32(kCut)), at);
  }
}

OTRO_KERNEL(ToPieceText) {
  const ToPieceText job = *this;
  const Word* at = job.first;
  Word before = 0;  // Bytes of this piece that are already behind.
  for (size_t i = 0; i < job.size; ++i, at += job.direction) {
    const Word count = when(has(*at, kText), before + 1U);
    const Word capped = count | when(count > 0xFFU, 0xFFU);
    const Mask goes_on = equal(at[job.direction] & (kText | job.cut_flag), kText);
    job.bytes[i] = low_byte(*at);
    job.reach[i] = low_byte(capped);
    job.whole[i] = low_byte(unless(goes_on, capped));
    before = when(goes_on, count);
  }
}

}  // namespace otro::text
