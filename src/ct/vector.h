// Highway vectors for *.kernel.cpp files.
//
// Compilers fuse a load or store with a blend or a comparison into one masked access, whose cache
// traffic depends on the mask. So kernels use load, store and select from here, never Highway's.
#pragma once

#include <hwy/highway.h>

#include <cstddef>
#include <cstdint>

#include "ct/kernel.h"
#include "ct/secret.h"

static_assert(HWY_TARGET == HWY_AVX3_DL || HWY_TARGET == HWY_AVX2 || HWY_TARGET == HWY_NEON,
              "Highway's other targets index memory by value");

#define OTRO_UNROLL _Pragma("GCC unroll 16")
// Marks a lambda inside a kernel, which must leave no call behind.
#define OTRO_INLINED __attribute__((always_inline))

namespace otro {
namespace hn = hwy::HWY_NAMESPACE;
}

namespace otro::ct {
inline namespace HWY_NAMESPACE {

template <class T>
using Vec = hn::Vec<hn::ScalableTag<T>>;
using V8 = Vec<uint8_t>;
using V16 = Vec<uint16_t>;
using V32 = Vec<uint32_t>;

constexpr size_t kLanes8 = sizeof(V8);
static_assert(kLanes8 == vector_bytes(Isa::OTRO_KERNEL_ISA));
constexpr size_t kLanes16 = kLanes8 / 2;
constexpr size_t kLanes32 = kLanes8 / 4;

template <class V>
OTRO_INLINE V in_register(V vector) {
#if HWY_ARCH_X86
  asm("" : "+v"(vector.raw));
#else
  asm("" : "+w"(vector.raw));
#endif
  return vector;
}

template <class T, class V>
OTRO_INLINE Vec<T> as(V vector) {
  return hn::BitCast(hn::ScalableTag<T>(), vector);
}

template <class T>
OTRO_INLINE Vec<T> load(const Secret<T>* from) {
  return in_register(hn::LoadU(hn::ScalableTag<T>(), &from->raw));
}

template <class T>
OTRO_INLINE void store(Vec<T> vector, Secret<T>* to) {
  hn::StoreU(in_register(vector), hn::ScalableTag<T>(), &to->raw);
}

OTRO_INLINE V32 load_widened(const Byte* from) {
  const hn::Rebind<uint8_t, hn::ScalableTag<uint32_t>> narrow;
  return in_register(hn::PromoteTo(hn::ScalableTag<uint32_t>(), hn::LoadU(narrow, &from->raw)));
}

// Every lane must be below 256.
OTRO_INLINE void store_narrowed(V32 vector, Byte* to) {
  const hn::Rebind<uint8_t, hn::ScalableTag<uint32_t>> narrow;
  hn::StoreU(in_register(hn::U8FromU32(vector)), narrow, &to->raw);
}

OTRO_INLINE V8 splat8(size_t value) {
  return hn::Set(hn::ScalableTag<uint8_t>(), static_cast<uint8_t>(value));
}
OTRO_INLINE V16 splat16(size_t value) {
  return hn::Set(hn::ScalableTag<uint16_t>(), static_cast<uint16_t>(value));
}
OTRO_INLINE V32 splat32(Word value) { return hn::Set(hn::ScalableTag<uint32_t>(), value.raw); }
OTRO_INLINE V16 splat_half(Word value) { return splat16(value.raw); }
OTRO_INLINE V8 splat_byte(Word value) { return splat8(value.raw); }

// The indices of the lanes that load(array + first) fills.
OTRO_INLINE V32 positions_from(size_t first) {
  static constexpr Word kLanes[] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
  return load(kLanes) + splat32(static_cast<uint32_t>(first));
}

OTRO_INLINE V32 from_lanes(V32 vector, V32 lanes) {
  return hn::TableLookupLanes(vector, hn::IndicesFromVec(hn::ScalableTag<uint32_t>(), lanes));
}

template <class V>
OTRO_INLINE auto first_lane(V vector) {
  return Secret<hn::TFromV<V>>(hn::GetLane(vector));
}

template <class M, class V>
OTRO_INLINE V select(M mask, V yes, V no)
  requires(sizeof(V) == kLanes8)
{
#if HWY_TARGET == HWY_AVX3_DL
  // Spelt out so that no operand, not even a spilled one, can come from memory under the mask.
  V result;
#define OTRO_BLEND(name) \
  asm(name " %2, %1, %0%{%3%}" : "=v"(result.raw) : "v"(no.raw), "v"(yes.raw), "Yk"(mask.raw))
  if constexpr (sizeof(hn::TFromV<V>) == 1) OTRO_BLEND("vpblendmb");
  if constexpr (sizeof(hn::TFromV<V>) == 2) OTRO_BLEND("vpblendmw");
  if constexpr (sizeof(hn::TFromV<V>) == 4) OTRO_BLEND("vpblendmd");
#undef OTRO_BLEND
  return result;
#else
  return hn::IfThenElse(mask, yes, no);
#endif
}

template <class M, class V>
OTRO_INLINE V when(M mask, V vector)
  requires(sizeof(V) == kLanes8)
{
  return select(mask, vector, hn::Zero(hn::DFromV<V>()));
}

template <class M, class V>
OTRO_INLINE V unless(M mask, V vector)
  requires(sizeof(V) == kLanes8)
{
  return select(mask, hn::Zero(hn::DFromV<V>()), vector);
}

// And of two vector masks, kept apart from the comparisons that made them.
template <class M>
OTRO_INLINE M both(M a, M b) {
#if HWY_TARGET == HWY_AVX3_DL
  asm("" : "+k"(a.raw), "+k"(b.raw));
#endif
  return hn::And(a, b);
}

OTRO_INLINE auto has(V32 vector, uint32_t flag) { return hn::TestBit(vector, splat32(flag)); }

// For values below 2^31, which AVX2 compares in one instruction.
OTRO_INLINE auto exceeds(V32 a, V32 b) {
  return hn::RebindMask(hn::ScalableTag<uint32_t>(), as<int32_t>(a) > as<int32_t>(b));
}

// A vector of bytes as two vectors of 16-bit numbers, its even lanes and its odd lanes, and back.
struct Halves {
  V16 even;
  V16 odd;
};

OTRO_INLINE Halves join_planes(V8 low, V8 high) {
  const V16 low_mask = splat16(0xFF);
  return {(as<uint16_t>(low) & low_mask) | hn::ShiftLeft<8>(as<uint16_t>(high)),
          hn::ShiftRight<8>(as<uint16_t>(low)) | hn::AndNot(low_mask, as<uint16_t>(high))};
}
OTRO_INLINE V8 low_plane(Halves halves) {
  return as<uint8_t>((halves.even & splat16(0xFF)) | hn::ShiftLeft<8>(halves.odd));
}
OTRO_INLINE V8 high_plane(Halves halves) {
  return as<uint8_t>(hn::ShiftRight<8>(halves.even) | (halves.odd & splat16(0xFF00)));
}

}  // namespace HWY_NAMESPACE
}  // namespace otro::ct
