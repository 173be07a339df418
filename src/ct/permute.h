// The wide permute: the one step of a table scan that differs by instruction set.
//
// A scan starts each result with unpicked(), and offers it every Part of the table in turn. pick()
// takes an entry in the lanes whose row and column lie in that part, and leaves the others.
// permute_part() takes one in every lane, by the low bits of its column.
#pragma once

#include "ct/vector.h"

namespace otro::ct {
inline namespace HWY_NAMESPACE {

using Mask8 = hn::Mask<hn::ScalableTag<uint8_t>>;

#if HWY_TARGET == HWY_AVX3_DL

constexpr size_t kPartEntries = 128;
constexpr size_t kScanWays = 4;  // Vectors of queries whose results fit in the registers at once.

struct Part {
  V8 low;
  V8 high;
};
using Selector = Mask8;

OTRO_INLINE Part load_part(const uint8_t* entries) {
  const auto* bytes = reinterpret_cast<const Byte*>(entries);
  return {load(bytes), load(bytes + kLanes8)};
}
OTRO_INLINE Selector select_part(Mask8 in_row, V8 /*column*/, size_t /*part*/) { return in_row; }
// A lane holds its column until the one permute that replaces it.
OTRO_INLINE V8 unpicked(V8 column) { return column; }
OTRO_INLINE V8 pick(V8 result, Selector selector, Part part) {
  asm("vpermi2b %2, %1, %0%{%3%}"
      : "+v"(result.raw)
      : "v"(part.low.raw), "v"(part.high.raw), "Yk"(selector.raw));
  return result;
}
OTRO_INLINE V8 permute_part(Part part, V8 column) {
  return V8{_mm512_permutex2var_epi8(part.low.raw, column.raw, part.high.raw)};
}

#elif HWY_TARGET == HWY_AVX2

constexpr size_t kPartEntries = 16;
constexpr size_t kScanWays = 2;

using Part = V8;
using Selector = V8;

OTRO_INLINE Part load_part(const uint8_t* entries) {
  return in_register(hn::LoadDup128(hn::ScalableTag<uint8_t>(), entries));
}
// The shuffle gives zero where the top bit is set, which the addition does for every other part.
// That is the same for every row, so it leaves the loop.
OTRO_INLINE Selector select_part(Mask8 in_row, V8 column, size_t part) {
  const V8 in_part = hn::SaturatedAdd(column ^ splat8(part * kPartEntries), splat8(0x70));
  return in_part | in_register(hn::VecFromMask(hn::ScalableTag<uint8_t>(), hn::Not(in_row)));
}
OTRO_INLINE V8 unpicked(V8 /*column*/) { return splat8(0); }
OTRO_INLINE V8 pick(V8 result, Selector selector, Part part) {
  return in_register(result | hn::TableLookupBytesOr0(part, selector));
}
OTRO_INLINE V8 permute_part(Part part, V8 column) {
  return hn::TableLookupBytes(part, column & splat8(kPartEntries - 1));
}

#else

constexpr size_t kPartEntries = 64;
constexpr size_t kScanWays = 4;

using Part = uint8x16x4_t;
using Selector = V8;

OTRO_INLINE Part load_part(const uint8_t* entries) { return vld1q_u8_x4(entries); }
// TBX leaves the lanes whose index is 64 or more.
OTRO_INLINE Selector select_part(Mask8 in_row, V8 column, size_t part) {
  return select(in_row, column, splat8(0x80)) ^ splat8(part * kPartEntries);
}
OTRO_INLINE V8 unpicked(V8 /*column*/) { return splat8(0); }
OTRO_INLINE V8 pick(V8 result, Selector selector, Part part) {
  return V8(vqtbx4q_u8(result.raw, part, selector.raw));
}
OTRO_INLINE V8 permute_part(Part part, V8 column) {
  return V8(vqtbl4q_u8(part, (column & splat8(kPartEntries - 1)).raw));
}

#endif

// Indexes up to 256 bytes, which may themselves be secret. Columns past `size` give any value.
template <size_t kMost = 256>
OTRO_INLINE V8 permute_bytes(const Byte* bytes, size_t size, V8 column) {
  if constexpr (kMost == kPartEntries) {
    return permute_part(load_part(&bytes->raw), column);
  } else {
    constexpr size_t kHalf = kMost / 2;
    const V8 low = permute_bytes<kHalf>(bytes, size, column);
    if (size <= kHalf) return low;
    return select(hn::TestBit(column, splat8(kHalf)),
                  permute_bytes<kHalf>(bytes + kHalf, size - kHalf, column), low);
  }
}

// Where `mask` holds, the byte of `source` at `indices` in the same 16-byte block.
OTRO_INLINE V8 pick_in_block(V8 result, Mask8 mask, V8 source, V8 indices) {
#if HWY_TARGET == HWY_AVX3_DL
  asm("vpshufb %2, %1, %0%{%3%}"
      : "+v"(result.raw)
      : "v"(source.raw), "v"(indices.raw), "Yk"(mask.raw));
  return result;
#else
  return select(mask, hn::TableLookupBytes(source, indices), result);
#endif
}

}  // namespace HWY_NAMESPACE
}  // namespace otro::ct
