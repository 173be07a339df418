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
  return hn::TableLookupLanes(vector, hn::IndicesFromVec(hn::ScalableTag<uint32_t>(), lanes));
}

template <Sweep kSweep>
OTRO_INLINE V32 from_latest_lane(V32 vector) {
  constexpr Sweep kOpposite = kSweep == Sweep::kForward ? Sweep::kBackward : Sweep::kForward;
  return from_earlier_lanes<kOpposite>(vector, kLanes32);
}

// Follows the latest event, which is any word but zero.
template <Sweep kSweep = Sweep::kForward>
class Latest {
 public:
  OTRO_INLINE explicit Latest(Word event = 0) : carried_(splat32(event)) {}

  // For each lane, its own event or the latest before it.
  OTRO_INLINE V32 up_to(V32 events) {
    OTRO_UNROLL
    for (uint32_t count = 1; count < kLanes32; count *= 2) {
      events = select(events == splat32(0), from_earlier_lanes<kSweep>(events, count), events);
    }
    events = select(events == splat32(0), carried_, events);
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
  OTRO_UNROLL
  for (uint32_t count = 1; count < kLanes32; count *= 2) {
    values += unless(positions_from(0) < splat32(count),
                     from_earlier_lanes<Sweep::kForward>(values, count));
  }
  return values;
}

}  // namespace HWY_NAMESPACE
}  // namespace otro::ct
