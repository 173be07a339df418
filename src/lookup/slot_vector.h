// From hashes to slots, and from slots to entries, for kernels.
#pragma once

#include "ct/scan.h"
#include "lookup/perfect_hash.h"

namespace otro::lookup {
inline namespace HWY_NAMESPACE {

using namespace ct;

struct Hashes {
  StringHash<V16> even;
  StringHash<V16> odd;
};

// The two planes of a 16-bit index.
struct Slots {
  V8 low;
  V8 high;
};

OTRO_INLINE Slots to_slots(Halves halves) { return {low_plane(halves), high_plane(halves)}; }

template <size_t kWays, size_t kPlanes>
OTRO_INLINE void read_slots(TableView table, const Slots (&slots)[kWays],
                            V8 (&results)[kWays][kPlanes]) {
  if (table.entries <= kRowEntries) {
    OTRO_UNROLL
    for (size_t way = 0; way < kWays; ++way) {
      read_first_row(table, slots[way].low, results[way]);
    }
    return;
  }
  Index indices[kWays];
  OTRO_UNROLL
  for (size_t way = 0; way < kWays; ++way) {
    indices[way] = index_from_planes(slots[way].low, slots[way].high, splat8(0));
  }
  scan_table(table, indices, results);
}

// `hashes_of(way)` is asked twice, which costs less than holding its answer during a scan.
template <size_t kWays, class HashesOf>
OTRO_INLINE void find_slots(const PerfectHash::View& hash, HashesOf hashes_of,
                            Slots (&slots)[kWays]) {
  const auto place = [&](size_t way, Halves pilots) OTRO_INLINED {
    const Hashes hashes = hashes_of(way);
    const V16 multiplier = splat16(hash.multiplier);
    slots[way] = to_slots({hashes.even.slot(pilots.even, multiplier, splat16(hash.slots)),
                           hashes.odd.slot(pilots.odd, multiplier, splat16(hash.slots))});
  };
  if (hash.pilots.entries == 0) {
    OTRO_UNROLL
    for (size_t way = 0; way < kWays; ++way) {
      place(way, {splat16(hash.only_pilot), splat16(hash.only_pilot)});
    }
    return;
  }
  OTRO_UNROLL
  for (size_t way = 0; way < kWays; ++way) {
    const Hashes hashes = hashes_of(way);
    const V16 buckets = splat16(hash.pilots.entries);
    slots[way] = to_slots({hashes.even.bucket(buckets), hashes.odd.bucket(buckets)});
  }
  V8 pilots[kWays][2];
  read_slots(hash.pilots, slots, pilots);
  OTRO_UNROLL
  for (size_t way = 0; way < kWays; ++way) place(way, join_planes(pilots[way][0], pilots[way][1]));
}

}  // namespace HWY_NAMESPACE
}  // namespace otro::lookup
