#include "ct/compact.h"

#include "ct/prefix.h"
#include "ct/transpose.h"

namespace otro::ct {
namespace {

enum class Order : uint8_t { kSmallFirst, kLargeFirst };

// Calls visit(middle, half) for every block of 2 * half places, from two vectors up. Blocks line up
// with the end, so only the first can be short. It goes depth-first, to find the items in cache.
template <Order kOrder, class Visit>
OTRO_INLINE void in_blocks(size_t size, Visit visit) {
  constexpr size_t kCached = 2048;
  const size_t levels = 63 - __builtin_clzl((size - 1) / kLanes32 * 2 + 1);
  for (size_t done = 0; done < size; done += kCached) {
    for (size_t level = 0; level < levels; ++level) {
      const size_t half = kLanes32 << (kOrder == Order::kSmallFirst ? level : levels - 1 - level);
      const size_t span = HWY_MAX(2 * half, kCached);
      const size_t first = done & ~(span - 1);
      const size_t last = HWY_MIN(first + span, size);
      if (kOrder == Order::kSmallFirst ? done + kCached < last : done > first) continue;
      for (size_t back = first + half; back < last; back += 2 * half) visit(size - back, half);
    }
  }
}

OTRO_INLINE size_t block_start(size_t middle, size_t half) { return HWY_MAX(middle, half) - half; }

template <class M>
OTRO_INLINE void swap_where(M swaps, Word* low, Word* high) {
  const V32 a = load(low);
  const V32 b = load(high);
  store(select(swaps, b, a), low);
  store(select(swaps, a, b), high);
}

// Puts each item in the lane where it will end. `sums` are the running counts of the items.
OTRO_INLINE V32 into_final_lanes(V32 items, V32 sums, V32 earlier_items) {
  const V32 rank = (positions_from(0) - earlier_items) & splat32(kLanes32 - 1);
  V32 source = splat32(0);
  OTRO_UNROLL
  for (uint32_t step = kLanes32 / 2; step > 0; step /= 2) {
    source += unless(exceeds(from_lanes(sums, source + splat32(step - 1)), rank), splat32(step));
  }
  return when(exceeds(from_latest_lane<Sweep::kForward>(sums), rank), from_lanes(items, source));
}

// The lane from which each must take its item, once every item is in the right vector.
template <size_t kStep = kLanes32 / 2>
OTRO_INLINE V32 follow_routes(V32 routes) {
  const V32 other = from_partners<kStep>(routes);
  routes = select(has(routes | other, kStep), other, routes);
  if constexpr (kStep > 1) return follow_routes<kStep / 2>(routes);
  return hn::ShiftRight<4>(routes);
}

OTRO_INLINE void move_right(const MoveRight& job, size_t planes) {
  const size_t size = round_up(job.size, kLanes32);
  Word* routes = job.distances;  // A bit for each level at which the item changes halves.
  for (size_t i = 0; i < size; i += kLanes32) {
    const V32 from_end = splat32(static_cast<uint32_t>(size - 1)) - positions_from(i);
    store(from_end ^ (from_end - load(job.distances + i)), routes + i);
  }
  in_blocks<Order::kLargeFirst>(size, [&](size_t middle, size_t half) OTRO_INLINED {
    for (size_t i = block_start(middle, half); i < middle; i += kLanes32) {
      const auto swaps =
          has(load(routes + i) | load(routes + i + half), static_cast<uint32_t>(half));
      swap_where(swaps, routes + i, routes + i + half);
      for (size_t plane = 0; plane < planes; ++plane) {
        swap_where(swaps, job.items[plane] + i, job.items[plane] + i + half);
      }
    }
  });
  for (size_t i = 0; i < size; i += kLanes32) {
    const V32 sources = follow_routes((load(routes + i) & splat32(kLanes32 - 1)) |
                                      hn::ShiftLeft<4>(positions_from(0)));
    for (size_t plane = 0; plane < planes; ++plane) {
      store(from_lanes(load(job.items[plane] + i), sources), job.items[plane] + i);
    }
  }
}

}  // namespace

// Once a block is done, each item's place equals its rank, modulo the size of the block. So the
// number of items before the middle settles every swap.
OTRO_KERNEL(Compact) {
  const Compact job = *this;
  V32 total = splat32(0);
  for (size_t i = 0; i < job.size; i += kLanes32) {
    const V32 words = when(exceeds(splat32(static_cast<uint32_t>(job.size)), positions_from(i)),
                           load(job.items + i));
    const V32 sums = running_sums(unless(words == splat32(0), splat32(1)));
    store(into_final_lanes(words, sums, total), job.items + i);
    job.counts_before[i / kLanes32] = first_lane(total);
    total += from_latest_lane<Sweep::kForward>(sums);
  }
  *job.count = first_lane(total);

  const size_t end = round_up(job.size, kLanes32);
  in_blocks<Order::kSmallFirst>(end, [&](size_t middle, size_t half) OTRO_INLINED {
    size_t i = block_start(middle, half);
    V32 past_rank = positions_from(i + half) - splat32(job.counts_before[middle / kLanes32]);
    for (; i < middle; i += kLanes32, past_rank += splat32(kLanes32)) {
      swap_where(has(past_rank, static_cast<uint32_t>(half)), job.items + i, job.items + i + half);
    }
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
  job.items.count == 1 ? move_right(job, 1) : move_right(job, job.items.count);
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
