// Every step first orders the keys, and then repeats their moves on each plane of values.

#include "ct/sort.h"

#include "ct/transpose.h"

namespace otro::ct {
namespace {

using Swaps = hn::Mask<hn::ScalableTag<uint32_t>>;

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
OTRO_INLINE V32 turned(V32 vector) {
  return kMirrored ? flipped(vector, kLanes32 - 1) : vector;
}

template <bool kMirrored>
OTRO_INLINE size_t partner_of(size_t place, size_t step) {
  return place ^ (kMirrored ? 2 * step - kLanes32 : step);
}

template <bool kMirrored>
OTRO_INLINE void one_step(const SortSteps& job, size_t step) {
  for (size_t start = job.begin; start + step < job.end; start += 2 * step) {
    for (size_t upper = start + step; upper < HWY_MIN(start + 2 * step, job.end);
         upper += kLanes32) {
      const size_t lower = partner_of<kMirrored>(upper, step);
      const auto exchange = [&](Word* plane, auto move) OTRO_INLINED {
        V32 low = load(plane + lower);
        V32 high = turned<kMirrored>(load(plane + upper));
        move(low, high);
        store(low, plane + lower);
        store(turned<kMirrored>(high), plane + upper);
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
template <bool kMirrored>
OTRO_INLINE void two_steps(const SortSteps& job, size_t step) {
  const size_t half = step / 2;
  for (size_t start = job.begin; start < job.end; start += 2 * step) {
    for (size_t first = start; first < start + half && first + half < job.end; first += kLanes32) {
      const size_t at[] = {first, first + half,
                           HWY_MIN(partner_of<kMirrored>(first, step), job.size),
                           HWY_MIN(partner_of<kMirrored>(first + half, step), job.size)};
      const auto exchange = [&](Word* plane, auto move) OTRO_INLINED {
        V32 v[] = {load(plane + at[0]), load(plane + at[1]), turned<kMirrored>(load(plane + at[2])),
                   turned<kMirrored>(load(plane + at[3]))};
        move(0, v[0], v[2]);
        move(1, v[1], v[3]);
        move(2, v[0], v[1]);
        kMirrored ? move(3, v[3], v[2]) : move(3, v[2], v[3]);
        OTRO_UNROLL
        for (size_t i = 0; i < 4; ++i) store(i < 2 ? v[i] : turned<kMirrored>(v[i]), plane + at[i]);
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

template <size_t kStep>
OTRO_INLINE V32 order_lanes(V32 keys, V32 partners) {
  keys = select(has(positions_from(0), kStep), hn::Max(keys, partners), hn::Min(keys, partners));
  if constexpr (kStep > 1) return order_lanes<kStep / 2>(keys, from_partners<kStep / 2>(keys));
  return keys;
}

template <size_t kStep = 1>
OTRO_INLINE V32 sort_lanes(V32 keys) {
  keys =
      order_lanes<kStep>(keys, kStep == 1 ? from_partners<1>(keys) : flipped(keys, 2 * kStep - 1));
  if constexpr (2 * kStep < kLanes32) return sort_lanes<2 * kStep>(keys);
  return keys;
}

// Each key carries its lane through the steps, so the values move only once.
template <class Steps>
OTRO_INLINE void within_vectors(const SortSteps& job, Steps steps) {
  const V32 lanes = positions_from(0);
  for (size_t i = job.begin; i < job.end; i += kLanes32) {
    if (job.values.count == 0) {
      store(steps(load(job.keys + i)), job.keys + i);
      continue;
    }
    const V32 keys = steps(hn::ShiftLeft<4>(load(job.keys + i)) | lanes);
    store(hn::ShiftRight<4>(keys), job.keys + i);
#pragma GCC unroll 3
    for (size_t plane = 0; plane < job.values.count; ++plane) {
      store(from_lanes(load(job.values[plane] + i), keys & splat32(15)), job.values[plane] + i);
    }
  }
}

OTRO_INLINE void run_steps(SortSteps job, size_t planes) {
  job.values.count = planes;
  if (job.step < kLanes32) {
    return within_vectors(job, [](V32 keys) OTRO_INLINED { return sort_lanes(keys); });
  }
  const size_t lowest = HWY_MAX(job.last_step, kLanes32);
  size_t next = job.step;
  if (job.mirrored) {
    const bool is_one_over = (__builtin_ctzl(next) - __builtin_ctzl(lowest)) % 2 == 0;
    is_one_over ? one_step<true>(job, next) : two_steps<true>(job, next);
    next /= is_one_over ? 2 : 4;
  }
  for (; next >= 2 * lowest; next /= 4) two_steps<false>(job, next);
  for (; next >= lowest; next /= 2) one_step<false>(job, next);
  if (job.last_step > 1) return;
  within_vectors(job, [](V32 keys) OTRO_INLINED {
    return order_lanes<kLanes32 / 2>(keys, from_partners<kLanes32 / 2>(keys));
  });
}

}  // namespace

// A fixed count of planes saves a quarter. The merge table has three.
OTRO_KERNEL(SortSteps) {
  if (values.count == 0) return run_steps(*this, 0);
  if (values.count == 1) return run_steps(*this, 1);
  values.count == 3 ? run_steps(*this, 3) : run_steps(*this, values.count);
}

}  // namespace otro::ct
