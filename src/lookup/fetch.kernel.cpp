#include "ct/scan.h"
#include "lookup/candidate_kernels.h"
#include "lookup/string_hash.h"

namespace otro::lookup {

using namespace ct;

namespace {

struct Hashes {
  StringHash<V16> even;
  StringHash<V16> odd;
};

OTRO_INLINE Hashes load_hashes(Planes planes, size_t at) {
  const auto plane = [&](size_t i) OTRO_INLINED { return as<uint16_t>(load(planes[i] + at)); };
  return {{plane(0), plane(1)}, {plane(2), plane(3)}};
}

OTRO_INLINE void store_hashes(const Hashes& hashes, Planes planes, size_t at) {
  store(as<uint8_t>(hashes.even.mixed), planes[0] + at);
  store(as<uint8_t>(hashes.even.product), planes[1] + at);
  store(as<uint8_t>(hashes.odd.mixed), planes[2] + at);
  store(as<uint8_t>(hashes.odd.product), planes[3] + at);
}

OTRO_INLINE Hashes extend_hashes(const Locate& job, size_t at) {
  Hashes hashes = load_hashes(job.hashes, at);
  for (size_t back = job.hashed_length; back < job.length; ++back) {
    const Halves bytes = join_planes(load(job.text + at - back), splat8(0));
    hashes.even.prepend(bytes.even, splat16(job.multiplier));
    hashes.odd.prepend(bytes.odd, splat16(job.multiplier));
  }
  store_hashes(hashes, job.hashes, at);
  return hashes;
}

OTRO_INLINE void store_slots(const Locate& job, const Hashes& hashes, Halves pilots, size_t at) {
  const V16 multiplier = splat16(job.multiplier);
  const V16 count = splat16(job.slot_count);
  const Halves slots = {hashes.even.slot(pilots.even, multiplier, count),
                        hashes.odd.slot(pilots.odd, multiplier, count)};
  store(low_plane(slots), job.slots[0] + at);
  store(high_plane(slots), job.slots[1] + at);
}

template <size_t kWays>
OTRO_INLINE void locate_by_pilots(const Locate& job, Ways<kWays> /*ways*/, size_t first) {
  const V16 count = splat16(job.pilots.entries);
  Index indices[kWays];
  OTRO_UNROLL
  for (size_t way = 0; way < kWays; ++way) {
    const Hashes hashes = extend_hashes(job, first + way * kLanes8);
    const Halves buckets = {hashes.even.bucket(count), hashes.odd.bucket(count)};
    indices[way] = index_from_planes(low_plane(buckets), high_plane(buckets), splat8(0));
  }
  V8 pilots[kWays][2];
  scan_table(job.pilots, indices, pilots);
  OTRO_UNROLL
  for (size_t way = 0; way < kWays; ++way) {
    const size_t at = first + way * kLanes8;
    store_slots(job, load_hashes(job.hashes, at), join_planes(pilots[way][0], pilots[way][1]), at);
  }
}

// A stretch of a table stays in the nearest cache while it serves every position. The next one
// takes up the results where it left them.
constexpr size_t kStretchEntries = 32 * kRowEntries;

template <size_t kPlanes, size_t kWays>
OTRO_INLINE void fetch_stretch(const Fetch& job, TableView table, size_t start, Planes records,
                               Ways<kWays> /*ways*/, size_t first) {
  Index indices[kWays];
  V8 results[kWays][kPlanes];
  OTRO_UNROLL
  for (size_t way = 0; way < kWays; ++way) {
    const size_t at = first + way * kLanes8;
    indices[way] = index_from_planes(load(job.slot_low + at), load(job.slot_high + at), splat8(0));
    OTRO_UNROLL
    for (size_t plane = 0; plane < kPlanes; ++plane) {
      results[way][plane] = start == 0 ? unpicked(indices[way].column) : load(records[plane] + at);
    }
  }
  scan_range(table, start, kStretchEntries, indices, results);
  OTRO_UNROLL
  for (size_t plane = 0; plane < kPlanes; ++plane) {
    OTRO_UNROLL
    for (size_t way = 0; way < kWays; ++way) {
      store(results[way][plane], records[plane] + first + way * kLanes8);
    }
  }
}

template <size_t kPlanes>
OTRO_INLINE void fetch_table(const Fetch& job, TableView table, Planes records) {
  for (size_t start = 0; start < table.entries; start += kStretchEntries) {
    in_scan_groups(job.count, [&](auto ways, size_t first) OTRO_INLINED {
      fetch_stretch<kPlanes>(job, table, start, records, ways, first);
    });
  }
}

}  // namespace

OTRO_KERNEL(Locate) {
  const Locate job = *this;
  if (job.pilots.entries > 0) {
    in_scan_groups(job.count, [&](auto ways, size_t first)
                                  OTRO_INLINED { locate_by_pilots(job, ways, first); });
    return;
  }
  const V16 pilot = splat16(job.only_pilot);
  for (size_t at = 0; at < job.count; at += kLanes8) {
    store_slots(job, extend_hashes(job, at), {pilot, pilot}, at);
  }
}

OTRO_KERNEL(Fetch) {
  const Fetch job = *this;
  fetch_table<kLinkPlanes>(job, job.links, job.records);
  fetch_table<kValuePlanes>(job, job.values, {job.records[kLinkPlanes], job.records.stride});
}

}  // namespace otro::lookup
