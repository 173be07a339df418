#include "ct/compact.h"

#include "ct/vector.h"

namespace otro::ct {
namespace {

// Brings in the items of `source` whose distance has `bit`, and lets such items here leave.
// A hole's distance is always zero.
OTRO_INLINE void shift_into(WordPlanes items, Word* distances, size_t here, ptrdiff_t source,
                            uint32_t bit) {
  const auto leaves = has(load(distances + here), bit);
  const auto arrives = has(load(distances + source), bit);
  const auto shift = [&](Word* plane) OTRO_INLINED {
    store(select(arrives, load(plane + source), unless(leaves, load(plane + here))), plane + here);
  };
  shift(distances);
  for (size_t plane = 0; plane < items.count; ++plane) shift(items[plane]);
}

// Outside the buffer, the margin stands for every place.
constexpr ptrdiff_t kBeforeStart = -static_cast<ptrdiff_t>(kLanes32);

}  // namespace

OTRO_KERNEL(Compact) {
  Word holes = 0;
  for (size_t i = 0; i < size; ++i) {
    const Mask is_hole = is_zero(items[i]);
    distances[i] = unless(is_hole, holes);
    holes = holes + when(is_hole, 1U);
  }
  *count = static_cast<uint32_t>(size) - holes;

  for (size_t step = 1; step < size; step *= 2) {
    for (size_t i = 0; i < size; i += kLanes32) {
      const auto source = static_cast<ptrdiff_t>(HWY_MIN(i + step, size));
      shift_into({items, 0, 1}, distances, i, source, static_cast<uint32_t>(step));
    }
  }
}

OTRO_KERNEL(WidthsToDistances) {
  Word place = 0;
  for (size_t i = 0; i < size; ++i) {
    const Mask stays = ~is_zero(items[i]) & (place < static_cast<uint32_t>(size));
    const Word width = widths[i];
    items[i] = when(stays, items[i]);
    widths[i] = when(stays, place - static_cast<uint32_t>(i));
    place = place + when(stays, width);
  }
}

OTRO_KERNEL(MoveRight) {
  const MoveRight job = *this;
  for (size_t step = size_t{1} << (63 - __builtin_clzl(size | 1)); step > 0; step /= 2) {
    for (size_t end = round_up(size, kLanes32); end > 0; end -= kLanes32) {
      const size_t i = end - kLanes32;
      const ptrdiff_t source = HWY_MAX(static_cast<ptrdiff_t>(i - step), kBeforeStart);
      shift_into(job.items, job.distances, i, source, static_cast<uint32_t>(step));
    }
  }
}

OTRO_KERNEL(Sum) {
  Word sum = 0;
  Word overflow = 0;
  for (size_t i = 0; i < size; ++i) {
    sum = sum + values[i];
    overflow = overflow | sum;
  }
  *total = select(overflow > kSumLimit, kSumLimit, sum);
}

}  // namespace otro::ct
