#include "ct/sort.h"

#include "ct/vector.h"

namespace otro::ct {
namespace {

struct Items {
  V32 keys;
  V32 values;
};

OTRO_INLINE Items load_items(const Sort& job, size_t at) {
  return {load(job.keys + at), load(job.values + at)};
}

OTRO_INLINE void store_items(Items items, const Sort& job, size_t at) {
  store(items.keys, job.keys + at);
  store(items.values, job.values + at);
}

// Lane i gets lane i ^ flip.
OTRO_INLINE Items flip_lanes(Items items, size_t flip) {
  const V32 lanes = positions_from(0) ^ splat32(static_cast<uint32_t>(flip));
  const auto order = hn::IndicesFromVec(hn::ScalableTag<uint32_t>(), lanes);
  return {hn::TableLookupLanes(items.keys, order), hn::TableLookupLanes(items.values, order)};
}

OTRO_INLINE Items with_keys(V32 keys, Items own, Items other) {
  return {keys, select(keys == own.keys, own.values, other.values)};
}

// Orders every pair of places i and i ^ flip, where `top` is the highest bit of `flip`.
OTRO_INLINE void order_pairs(const Sort& job, size_t flip, size_t top) {
  if (top < kLanes32) {
    const auto is_upper = has(positions_from(0), static_cast<uint32_t>(top));
    for (size_t i = 0; i < job.size; i += kLanes32) {
      const Items own = load_items(job, i);
      const Items other = flip_lanes(own, flip);
      const V32 keys =
          select(is_upper, hn::Max(own.keys, other.keys), hn::Min(own.keys, other.keys));
      store_items(with_keys(keys, own, other), job, i);
    }
    return;
  }
  const size_t lane_flip = flip % kLanes32;
  for (size_t start = 0; start < job.size; start += 2 * top) {
    for (size_t i = start; i < start + top; i += kLanes32) {
      const size_t partner = i ^ (flip - lane_flip);
      const Items a = load_items(job, i);
      const Items b = flip_lanes(load_items(job, partner), lane_flip);
      store_items(with_keys(hn::Min(a.keys, b.keys), a, b), job, i);
      store_items(flip_lanes(with_keys(hn::Max(a.keys, b.keys), b, a), lane_flip), job, partner);
    }
  }
}

}  // namespace

OTRO_KERNEL(Sort) {
  for (size_t run = 1; run < size; run *= 2) {
    order_pairs(*this, 2 * run - 1, run);
    for (size_t step = run / 2; step > 0; step /= 2) order_pairs(*this, step, step);
  }
}

}  // namespace otro::ct
