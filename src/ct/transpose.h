// Moves data between the lanes of vectors, in fixed patterns.
#pragma once

#include "ct/vector.h"

namespace otro::ct {
inline namespace HWY_NAMESPACE {

// Byte shuffles are cheap only inside 16-byte blocks, so a transpose has two halves.
constexpr size_t kBlockBytes = 16;
constexpr size_t kBlocks = kLanes8 / kBlockBytes;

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

// Transposes the bytes within each lane of four vectors: words become planes, and planes words.
OTRO_INLINE void swap_words_and_planes(V32 (&vectors)[4]) {
  OTRO_UNROLL
  for (size_t i = 0; i < 4; i += 2) {
    const Halves pair = join_planes(as<uint8_t>(vectors[i]), as<uint8_t>(vectors[i + 1]));
    vectors[i] = as<uint32_t>(pair.even);
    vectors[i + 1] = as<uint32_t>(pair.odd);
  }
  OTRO_UNROLL
  for (size_t i = 0; i < 2; ++i) {
    const V32 low = (vectors[i] & splat32(0xFFFF)) | hn::ShiftLeft<16>(vectors[i + 2]);
    vectors[i + 2] = hn::ShiftRight<16>(vectors[i]) | (vectors[i + 2] & splat32(0xFFFF0000));
    vectors[i] = low;
  }
}

// The greatest lane, in every lane. Unlike Highway's, it never leaves the vector registers.
template <class V>
OTRO_INLINE V max_of_lanes(V vector) {
  const hn::DFromV<V> tag;
  if constexpr (kBlocks == 4) vector = hn::Max(vector, hn::ConcatLowerUpper(tag, vector, vector));
  if constexpr (kBlocks >= 2) vector = hn::Max(vector, hn::SwapAdjacentBlocks(vector));
  vector = hn::Max(vector, hn::BitCast(tag, hn::Shuffle1032(as<uint32_t>(vector))));
  vector = hn::Max(vector, hn::BitCast(tag, hn::Shuffle2301(as<uint32_t>(vector))));
  return hn::Max(vector, hn::BitCast(tag, hn::RotateRight<16>(as<uint32_t>(vector))));
}

}  // namespace HWY_NAMESPACE
}  // namespace otro::ct
