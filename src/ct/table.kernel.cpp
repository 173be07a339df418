#include "ct/scan.h"
#include "ct/transpose.h"

namespace otro::ct {
namespace {

template <size_t kPlanes, size_t kWays>
OTRO_INLINE void gather_group(const Gather& job, Ways<kWays> /*ways*/, size_t first) {
  Index indices[kWays];
  V32 vectors[4];
  OTRO_UNROLL
  for (size_t way = 0; way < kWays; ++way) {
    OTRO_UNROLL
    for (size_t i = 0; i < 4; ++i)
      vectors[i] = load(job.indices + first + (4 * way + i) * kLanes32);
    swap_words_and_planes(vectors);
    indices[way] = index_from_planes(as<uint8_t>(vectors[0]), as<uint8_t>(vectors[1]),
                                     as<uint8_t>(vectors[2]));
  }
  V8 results[kWays][kPlanes];
  scan_table(job.table, indices, results);
  OTRO_UNROLL
  for (size_t way = 0; way < kWays; ++way) {
    OTRO_UNROLL
    for (size_t i = 0; i < 4; ++i)
      vectors[i] = as<uint32_t>(i < kPlanes ? results[way][i] : splat8(0));
    swap_words_and_planes(vectors);
    OTRO_UNROLL
    for (size_t i = 0; i < 4; ++i) store(vectors[i], job.values + first + (4 * way + i) * kLanes32);
  }
}

template <size_t kPlanes>
OTRO_INLINE void gather_if_planes_are(const Gather& job) {
  if (job.planes != kPlanes) return;
  in_scan_groups(job.count, [&](auto ways, size_t first)
                                OTRO_INLINED { gather_group<kPlanes>(job, ways, first); });
}

}  // namespace

OTRO_KERNEL(LimitIndices) {
  for (size_t i = 0; i < count; i += kLanes32) {
    store(hn::Min(load(indices + i), splat32(last)), limited + i);
  }
}

OTRO_KERNEL(Gather) {
  gather_if_planes_are<1>(*this);
  gather_if_planes_are<2>(*this);
  gather_if_planes_are<3>(*this);
  gather_if_planes_are<4>(*this);
}

}  // namespace otro::ct
