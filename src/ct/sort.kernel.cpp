// Every step first orders the keys, and then repeats their moves on each plane of values.

#include "ct/sort.h"

#include "ct/vector.h"

namespace otro::ct {
namespace {

using Swaps = hn::Mask<hn::ScalableTag<uint32_t>>;

OTRO_INLINE V32 from_lanes(V32 vector, V32 lanes) {
  return hn::TableLookupLanes(vector, hn::IndicesFromVec(hn::ScalableTag<uint32_t>(), lanes));
}

OTRO_INLINE V32 flipped(V32 vector, size_t flip) {
  return from_lanes(vector, positions_from(0) ^ splat32(static_cast<uint32_t>(flip)));
}

OTRO_INLINE Swaps order(V32& low, V32& high) {
  const V32 lower = hn::Min(low, high);
  const Swaps stays = lower == low;
  high = hn::Max(low, high);
  low = lower;
  return stays;
}

OTRO_INLINE void repeat(Swaps stays, V32& low, V32& high) {
  const V32 lower = select(stays, low, high);
  high = select(stays, high, low);
  low = lower;
}

template <bool kMirrored>
OTRO_INLINE void one_step(const SortSteps& job, size_t step) {
  const auto turned = [](V32 vector) OTRO_INLINED {
    return kMirrored ? flipped(vector, kLanes32 - 1) : vector;
  };
  for (size_t start = job.begin; start + step < job.end; start += 2 * step) {
    for (size_t upper = start + step; upper < HWY_MIN(start + 2 * step, job.end);
         upper += kLanes32) {
      const size_t lower = kMirrored ? upper ^ (2 * step - kLanes32) : upper - step;
      const auto exchange = [&](Word* plane, auto move) OTRO_INLINED {
        V32 low = load(plane + lower);
        V32 high = turned(load(plane + upper));
        move(low, high);
        store(low, plane + lower);
        store(turned(high), plane + upper);
      };
      Swaps stays;
      exchange(job.keys, [&](V32& low, V32& high) OTRO_INLINED { stays = order(low, high); });
#pragma GCC unroll 3
      for (size_t plane = 0; plane < job.values.count; ++plane) {
        exchange(job.values[plane],
                 [&](V32& low, V32& high) OTRO_INLINED { repeat(stays, low, high); });
      }
    }
  }
}

// Two steps for one pass over memory.
OTRO_INLINE void two_steps(const SortSteps& job, size_t step) {
  const size_t half = step / 2;
  for (size_t start = job.begin; start < job.end; start += 2 * step) {
    for (size_t first = start; first < start + half && first + half < job.end; first += kLanes32) {
      const size_t at[] = {first, first + half, HWY_MIN(first + step, job.size),
                           HWY_MIN(first + step + half, job.size)};
      const auto exchange = [&](Word* plane, auto move) OTRO_INLINED {
        V32 v[] = {load(plane + at[0]), load(plane + at[1]), load(plane + at[2]),
                   load(plane + at[3])};
        move(0, v[0], v[2]);
        move(1, v[1], v[3]);
        move(2, v[0], v[1]);
        move(3, v[2], v[3]);
        OTRO_UNROLL
        for (size_t i = 0; i < 4; ++i) store(v[i], plane + at[i]);
      };
      Swaps stays[4];
      exchange(job.keys,
               [&](int i, V32& low, V32& high) OTRO_INLINED { stays[i] = order(low, high); });
#pragma GCC unroll 3
      for (size_t plane = 0; plane < job.values.count; ++plane) {
        exchange(job.values[plane],
                 [&](int i, V32& low, V32& high) OTRO_INLINED { repeat(stays[i], low, high); });
      }
    }
  }
}

// Each key carries its lane through the steps, so the values move only once.
OTRO_INLINE void steps_within_vectors(const SortSteps& job, size_t first_step, bool mirrored) {
  const V32 lanes = positions_from(0);
  for (size_t i = job.begin; i < job.end; i += kLanes32) {
    V32 keys = hn::ShiftLeft<4>(load(job.keys + i)) | lanes;
    OTRO_UNROLL
    for (size_t step = kLanes32 / 2; step > 0; step /= 2) {
      if (step > first_step) continue;
      const V32 other = flipped(keys, mirrored && step == first_step ? 2 * step - 1 : step);
      keys = select(has(lanes, static_cast<uint32_t>(step)), hn::Max(keys, other),
                    hn::Min(keys, other));
    }
    store(hn::ShiftRight<4>(keys), job.keys + i);
#pragma GCC unroll 3
    for (size_t plane = 0; plane < job.values.count; ++plane) {
      store(from_lanes(load(job.values[plane] + i), keys & splat32(15)), job.values[plane] + i);
    }
  }
}

OTRO_INLINE void run_steps(SortSteps job, size_t planes) {
  job.values.count = planes;
  const size_t lowest = HWY_MAX(job.last_step, kLanes32);
  size_t next = job.step;
  if (job.mirrored && next >= kLanes32) {
    one_step<true>(job, next);
    next /= 2;
  }
  for (; next >= 2 * lowest; next /= 4) two_steps(job, next);
  for (; next >= lowest; next /= 2) one_step<false>(job, next);
  if (job.last_step == 1) steps_within_vectors(job, next, job.mirrored && next == job.step);
}

}  // namespace

// The merge table has three planes, and a fixed count saves a quarter of its rebuild.
OTRO_KERNEL(SortSteps) { values.count == 3 ? run_steps(*this, 3) : run_steps(*this, values.count); }

}  // namespace otro::ct
