#include "text/cells.h"

#include "ct/prefix.h"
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
  size_t i = 0;
  for (; i + kLanes32 <= size; i += kLanes32)
    store_narrowed(load(cells + i) & splat32(0xFF), bytes + i);
  for (; i < size; ++i) bytes[i] = low_byte(cells[i]);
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
  const auto cells_from = [&](ptrdiff_t i) OTRO_INLINED {
    if (job.direction > 0) return load(job.first + i);
    return hn::Reverse(hn::ScalableTag<uint32_t>(), load(job.first - i - (kLanes32 - 1)));
  };
  const auto goes_on_to = [&](V32 cell)
                              OTRO_INLINED { return bits_are(cell, kText | job.cut_flag, kText); };
  Latest<> piece_start(1);  // Positions count from 1 here.
  for (size_t i = 0; i < job.size; i += kLanes32) {
    const V32 cell = cells_from(i);
    const V32 past = positions_from(i + 2);
    const V32 start = piece_start.up_to(
        select(has(cell, kText), unless(goes_on_to(cell), past - splat32(1)), past));
    const V32 count = hn::Min(past - start, splat32(0xFF));
    store_narrowed(cell & splat32(0xFF), job.bytes + i);
    store_narrowed(count, job.reach + i);
    store_narrowed(unless(goes_on_to(cells_from(i + 1)), count), job.whole + i);
  }
}

}  // namespace otro::text
