#include "lookup/candidate_kernels.h"
#include "lookup/slot_vector.h"

namespace otro::lookup {
namespace {

// A stretch of a table stays in the nearest cache while it serves every position. The next one
// takes up the results where it left them.
constexpr size_t kStretchEntries = 32 * kRowEntries;

template <size_t kPlanes, size_t kWays>
OTRO_INLINE void fetch_stretch(const Fetch& job, size_t start, Ways<kWays> /*ways*/, size_t first) {
  Index indices[kWays];
  V8 results[kWays][kPlanes];
  OTRO_UNROLL
  for (size_t way = 0; way < kWays; ++way) {
    const size_t at = first + way * kLanes8;
    indices[way] = index_from_planes(load(job.slots[0] + at), load(job.slots[1] + at), splat8(0));
    OTRO_UNROLL
    for (size_t plane = 0; plane < kPlanes; ++plane) {
      results[way][plane] =
          start == 0 ? unpicked(indices[way].column) : load(job.entries[plane] + at);
    }
  }
  scan_range(job.table, start, kStretchEntries, indices, results);
  OTRO_UNROLL
  for (size_t plane = 0; plane < kPlanes; ++plane) {
    OTRO_UNROLL
    for (size_t way = 0; way < kWays; ++way) {
      store(results[way][plane], job.entries[plane] + first + way * kLanes8);
    }
  }
}

template <size_t kPlanes>
OTRO_INLINE void fetch_if_planes_are(const Fetch& job) {
  if (job.planes != kPlanes) return;
  for (size_t start = 0; start < job.table.entries; start += kStretchEntries) {
    in_scan_groups(job.count, [&](auto ways, size_t first) OTRO_INLINED {
      fetch_stretch<kPlanes>(job, start, ways, first);
    });
  }
}

}  // namespace

OTRO_KERNEL(Fetch) {
  const Fetch job = *this;
  fetch_if_planes_are<2>(job);
  fetch_if_planes_are<3>(job);
  fetch_if_planes_are<4>(job);
  fetch_if_planes_are<5>(job);
  for (size_t plane = job.planes; plane < job.filled_planes; ++plane) {
    for (size_t at = 0; at < job.count; at += kLanes8) store(splat8(0), job.entries[plane] + at);
  }
}

}  // namespace otro::lookup
