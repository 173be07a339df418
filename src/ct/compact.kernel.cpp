#include "ct/compact.h"

#include "ct/prefix.h"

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

// Calls shift(i, step) for every vector in every pass. A pass follows the one before it as closely
// as its step allows, so that it finds the items still in cache.
template <class StepOf, class Shift>
OTRO_INLINE void in_passes(size_t size, StepOf step_of, Shift shift) {
  constexpr size_t kStride = 2048;
  const size_t passes = 64 - __builtin_clzl(size | 1);
  for (size_t front = 0, lag = 0; front < size + lag; front += kStride) {
    lag = 0;
    for (size_t pass = 0; pass < passes; ++pass) {
      const size_t step = step_of(pass, passes);
      lag += round_up(step, kLanes32);
      if (lag >= front + kStride) break;
      const size_t end = HWY_MIN(front + kStride - lag, size);
      for (size_t i = HWY_MAX(front, lag) - lag; i < end; i += kLanes32) shift(i, step);
    }
  }
}

OTRO_INLINE auto are_within(size_t first, size_t size) {
  return positions_from(first) < splat32(static_cast<uint32_t>(size));
}

}  // namespace

OTRO_KERNEL(Compact) {
  const Compact job = *this;
  V32 holes = splat32(0);
  for (size_t i = 0; i < job.size; i += kLanes32) {
    const auto is_hole = load(job.items + i) == splat32(0);
    const V32 sums = running_sums(when(both(is_hole, are_within(i, job.size)), splat32(1)));
    store(when(are_within(i, job.size), unless(is_hole, holes + sums)), job.distances + i);
    holes += from_latest_lane<Sweep::kForward>(sums);
  }
  *job.count = static_cast<uint32_t>(job.size) - first_lane(holes);

  in_passes(
      job.size, [](size_t pass, size_t /*passes*/) OTRO_INLINED { return size_t{1} << pass; },
      [&](size_t i, size_t step) OTRO_INLINED {
        shift_into({job.items, 0, 1}, job.distances, i, HWY_MIN(i + step, job.size), step);
      });
}

OTRO_KERNEL(WidthsToDistances) {
  const WidthsToDistances job = *this;
  const V32 limit = splat32(static_cast<uint32_t>(job.size));
  V32 earlier = splat32(0);
  for (size_t i = 0; i < job.size; i += kLanes32) {
    const V32 item = load(job.items + i);
    const V32 width = unless(item == splat32(0), load(job.widths + i));
    const V32 ends = earlier + running_sums(width);
    const V32 kept = when(ends - width < limit, item);
    store(kept, job.items + i);
    store(unless(kept == splat32(0), ends - width - positions_from(i)), job.widths + i);
    earlier = hn::Min(from_latest_lane<Sweep::kForward>(ends), limit);
  }
}

OTRO_KERNEL(MoveRight) {
  const MoveRight job = *this;
  const size_t last = round_up(job.size, kLanes32) - kLanes32;
  in_passes(
      job.size,
      [](size_t pass, size_t passes) OTRO_INLINED { return size_t{1} << (passes - 1 - pass); },
      [&](size_t from_last, size_t step) OTRO_INLINED {
        const size_t i = last - from_last;
        shift_into(job.items, job.distances, i,
                   HWY_MAX(static_cast<ptrdiff_t>(i - step), kBeforeStart), step);
      });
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
