// Moves data between the lanes of vectors, in fixed patterns.
#pragma once

#include "ct/vector.h"

namespace otro::ct {
inline namespace HWY_NAMESPACE {

// Byte shuffles are cheap only inside 16-byte blocks, so a transpose has two halves.
constexpr size_t kBlockBytes = 16;
constexpr size_t kBlocks = kLanes8 / kBlockBytes;
constexpr uint8_t kPlacesInBlock[] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};

// In every block, byte j of vector i becomes byte i of vector j.
OTRO_INLINE void transpose_within_blocks(V8 (&vectors)[kBlockBytes]) {
  const hn::ScalableTag<uint8_t> tag;
  OTRO_UNROLL
  for (int round = 0; round < 4; ++round) {
    V8 next[kBlockBytes];
    OTRO_UNROLL
    for (size_t i = 0; i < 8; ++i) {
      next[2 * i] = hn::InterleaveLower(tag, vectors[i], vectors[i + 8]);
      next[2 * i + 1] = hn::InterleaveUpper(tag, vectors[i], vectors[i + 8]);
    }
    OTRO_UNROLL
    for (size_t i = 0; i < kBlockBytes; ++i) vectors[i] = next[i];
  }
}

// Block j of vector i becomes block i of vector j.
template <size_t kCount>
OTRO_INLINE void transpose_blocks(V8 (&vectors)[kCount]) {
  const hn::ScalableTag<uint8_t> tag;
  OTRO_UNROLL
  for (size_t i = 0; i < kCount / 2; ++i) {
    const V8 a = vectors[i];
    const V8 b = vectors[i + kCount / 2];
    vectors[i] = hn::ConcatLowerLower(tag, b, a);
    vectors[i + kCount / 2] = hn::ConcatUpperUpper(tag, b, a);
  }
  if constexpr (kCount == 4) {
    OTRO_UNROLL
    for (size_t i = 0; i < kCount; i += 2) {
      const V8 a = vectors[i];
      const V8 b = vectors[i + 1];
      vectors[i] = hn::OddEvenBlocks(hn::SwapAdjacentBlocks(b), a);
      vectors[i + 1] = hn::OddEvenBlocks(b, hn::SwapAdjacentBlocks(a));
    }
  }
}

// Swaps the high half of each lane of `a` with the low half of that of `b`.
template <class Lane>
OTRO_INLINE void swap_halves(V8& a, V8& b) {
  constexpr int kBits = 4 * sizeof(Lane);
  const Vec<Lane> lows = hn::Set(hn::ScalableTag<Lane>(), (Lane{1} << kBits) - 1);
  const Vec<Lane> first = as<Lane>(a);
  const Vec<Lane> second = as<Lane>(b);
  a = as<uint8_t>((first & lows) | hn::ShiftLeft<kBits>(second));
  b = as<uint8_t>(hn::ShiftRight<kBits>(first) | hn::AndNot(lows, second));
}

// In every kCount bytes, byte j of vector i becomes byte i of vector j. For 2, 4 or 8.
template <size_t kCount, size_t kApart = 1>
OTRO_INLINE void transpose_runs(V8 (&vectors)[kCount]) {
  OTRO_UNROLL
  for (size_t i = 0; i < kCount; ++i) {
    if ((i & kApart) == 0) {
      swap_halves<hwy::UnsignedFromSize<2 * kApart>>(vectors[i], vectors[i | kApart]);
    }
  }
  if constexpr (2 * kApart < kCount) transpose_runs<kCount, 2 * kApart>(vectors);
}

// Words become planes, and planes words.
OTRO_INLINE void swap_words_and_planes(V32 (&vectors)[4]) {
  V8 bytes[4];
  OTRO_UNROLL
  for (size_t i = 0; i < 4; ++i) bytes[i] = as<uint8_t>(vectors[i]);
  transpose_runs(bytes);
  OTRO_UNROLL
  for (size_t i = 0; i < 4; ++i) vectors[i] = as<uint32_t>(bytes[i]);
}

// Lane i gets lane i ^ kStep. Unlike from_lanes, it stays inside blocks where it can.
template <size_t kStep>
OTRO_INLINE V32 from_partners(V32 vector) {
  if constexpr (kStep == 1) return hn::Shuffle2301(vector);
  if constexpr (kStep == 2) return hn::Shuffle1032(vector);
  if constexpr (kStep == 4) return hn::SwapAdjacentBlocks(vector);
  return hn::ConcatLowerUpper(hn::ScalableTag<uint32_t>(), vector, vector);
}

// The greatest lane, in every lane. Unlike Highway's, it never leaves the vector registers.
template <class V>
OTRO_INLINE V max_of_lanes(V vector) {
  const hn::DFromV<V> tag;
  const auto take_in = [&](V32 other)
                           OTRO_INLINED { vector = hn::Max(vector, hn::BitCast(tag, other)); };
  if constexpr (kBlocks == 4) take_in(from_partners<8>(as<uint32_t>(vector)));
  if constexpr (kBlocks >= 2) take_in(from_partners<4>(as<uint32_t>(vector)));
  take_in(from_partners<2>(as<uint32_t>(vector)));
  take_in(from_partners<1>(as<uint32_t>(vector)));
  return hn::Max(vector, hn::BitCast(tag, hn::RotateRight<16>(as<uint32_t>(vector))));
}

}  // namespace HWY_NAMESPACE
}  // namespace otro::ct
