// The planes of a hash are the low and high bytes of `mixed`, and then of `product`.

#include "lookup/candidate_kernels.h"
#include "lookup/slot_vector.h"

namespace otro::lookup {
namespace {

OTRO_INLINE Hashes load_hashes(Planes planes, size_t at) {
  const Halves mixed = join_planes(load(planes[0] + at), load(planes[1] + at));
  const Halves product = join_planes(load(planes[2] + at), load(planes[3] + at));
  return {{mixed.even, product.even}, {mixed.odd, product.odd}};
}

OTRO_INLINE void store_pair(Slots pair, Planes planes, size_t plane, size_t at) {
  store(pair.low, planes[plane] + at);
  store(pair.high, planes[plane + 1] + at);
}

template <size_t kWays>
OTRO_INLINE void locate_group(const Locate& job, Ways<kWays> /*ways*/, size_t first) {
  Slots slots[kWays];
  find_slots(
      job.hash,
      [&](size_t way) OTRO_INLINED { return load_hashes(job.hashes, first + way * kLanes8); },
      slots);
  OTRO_UNROLL
  for (size_t way = 0; way < kWays; ++way)
    store_pair(slots[way], job.slots, 0, first + way * kLanes8);
}

}  // namespace

OTRO_KERNEL(ExtendHashes) {
  const ExtendHashes job = *this;
  for (size_t at = 0; at < job.count; at += kLanes8) {
    auto [even, odd] = load_hashes(job.hashes, at);
    for (size_t back = job.hashed_length; back < job.length; ++back) {
      const Halves bytes = join_planes(load(job.text + at - back), splat8(0));
      even.prepend(bytes.even, splat16(job.multiplier));
      odd.prepend(bytes.odd, splat16(job.multiplier));
    }
    store_pair(to_slots({even.mixed, odd.mixed}), job.hashes, 0, at);
    store_pair(to_slots({even.product, odd.product}), job.hashes, 2, at);
  }
}

OTRO_KERNEL(Locate) {
  const Locate job = *this;
  in_scan_groups(job.count,
                 [&](auto ways, size_t first) OTRO_INLINED { locate_group(job, ways, first); });
}

}  // namespace otro::lookup
