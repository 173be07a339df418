// Passes in which each word depends on all before it, a vector at a time.
#pragma once

#include "ct/vector.h"

namespace otro::ct {
inline namespace HWY_NAMESPACE {

enum class Sweep : uint8_t { kForward, kBackward };

// Each lane gets the one `count` earlier in the sweep, or else the earliest.
template <Sweep kSweep>
OTRO_INLINE V32 from_earlier_lanes(V32 vector, uint32_t count) {
  const V32 lanes = kSweep == Sweep::kForward
                        ? hn::Max(positions_from(0), splat32(count)) - splat32(count)
                        : hn::Min(positions_from(count), splat32(kLanes32 - 1));
  return from_lanes(vector, lanes);
}

template <Sweep kSweep>
OTRO_INLINE V32 from_latest_lane(V32 vector) {
  constexpr Sweep kOpposite = kSweep == Sweep::kForward ? Sweep::kBackward : Sweep::kForward;
  return from_earlier_lanes<kOpposite>(vector, kLanes32);
}

// Folds into each lane all those before it in the sweep. `join(own, earlier)` must ignore an
// earlier zero. The first two steps stay inside 16-byte blocks, where they are quickest.
template <Sweep kSweep, class Join>
OTRO_INLINE V32 accumulate(V32 values, Join join) {
  constexpr bool kForward = kSweep == Sweep::kForward;
  const hn::ScalableTag<uint32_t> tag;
  values = join(
      values, kForward ? hn::ShiftLeftLanes<1>(tag, values) : hn::ShiftRightLanes<1>(tag, values));
  values = join(
      values, kForward ? hn::ShiftLeftLanes<2>(tag, values) : hn::ShiftRightLanes<2>(tag, values));
  const V32 turn = splat32(kForward ? 0 : kLanes32 - 1);
  const V32 block_end = (positions_from(0) ^ turn) | splat32(3);
  OTRO_UNROLL
  for (uint32_t back = 4; back < kLanes32; back *= 2) {
    const V32 source = ((block_end - splat32(back)) ^ turn) & splat32(kLanes32 - 1);
    values = join(values, when(exceeds(block_end, splat32(back)), from_lanes(values, source)));
  }
  return values;
}

// Follows the latest event, which is any word but zero.
template <Sweep kSweep = Sweep::kForward>
class Latest {
 public:
  OTRO_INLINE explicit Latest(Word event = 0) : carried_(splat32(event)) {}

  // For each lane, its own event or the latest before it.
  OTRO_INLINE V32 up_to(V32 events) {
    const auto or_else = [](V32 own, V32 earlier)
                             OTRO_INLINED { return select(own == splat32(0), earlier, own); };
    events = or_else(accumulate<kSweep>(events, or_else), carried_);
    carried_ = from_latest_lane<kSweep>(events);
    return events;
  }

  // For each lane, the latest before it.
  OTRO_INLINE V32 before(V32 events) {
    const V32 earlier = carried_;
    const auto is_first =
        positions_from(0) == splat32(kSweep == Sweep::kForward ? 0 : kLanes32 - 1);
    return select(is_first, earlier, from_earlier_lanes<kSweep>(up_to(events), 1));
  }

  OTRO_INLINE Word event() const { return first_lane(carried_); }

 private:
  V32 carried_;
};

// For each lane, the sum of those up to it.
OTRO_INLINE V32 running_sums(V32 values) {
  return accumulate<Sweep::kForward>(
      values, [](V32 own, V32 earlier) OTRO_INLINED { return own + earlier; });
}

}  // namespace HWY_NAMESPACE
}  // namespace otro::ct
