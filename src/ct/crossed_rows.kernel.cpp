#include "ct/crossed_rows.h"

#include "ct/permute.h"
#include "ct/transpose.h"

namespace otro::ct {
namespace {

constexpr size_t kSquare = RowShape::kSquare;

// Crossed rows are stored in the order of their use: all for one stretch of kVectorBytes together.
OTRO_INLINE size_t crossed_offset(RowShape shape, size_t at) {
  const size_t rest = at % kVectorBytes;
  return (at - rest) * round_up(shape.rows, kSquare) + rest;
}

// Half of a square at a time, because all of it overflows AVX2's registers.
template <size_t kFirst>
OTRO_INLINE void choose_half(const Byte* from, size_t rows, V8 numbers, V8 (&chosen)[kSquare]) {
  const V8 in_square = numbers & splat8(kSquare - 1);
  V8 squares_left = numbers ^ in_square;
  OTRO_UNROLL
  for (size_t i = kFirst; i < kFirst + kSquare / 2; ++i) chosen[i] = splat8(0);
  for (size_t row = 0; row < rows; row += kSquare, squares_left -= splat8(kSquare)) {
    const Mask8 is_here = squares_left == splat8(0);
    OTRO_UNROLL
    for (size_t i = kFirst; i < kFirst + kSquare / 2; ++i) {
      chosen[i] = in_register(
          pick_in_block(chosen[i], is_here, load(from + (row + i) * kVectorBytes), in_square));
    }
  }
}

}  // namespace

OTRO_KERNEL(CrossRows) {
  const CrossRows job = *this;
  for (size_t row = 0; row < job.shape.rows; row += kSquare) {
    for (size_t at = 0; at < job.shape.row_bytes; at += kLanes8) {
      const Byte* from = static_cast<const Byte*>(job.rows) + row * job.shape.row_bytes + at;
      Byte* to = static_cast<Byte*>(job.crossed) + crossed_offset(job.shape, at);
      V8 vectors[kSquare];
      OTRO_UNROLL
      for (size_t i = 0; i < kSquare; ++i) vectors[i] = load(from + i * job.shape.row_bytes);
      transpose_within_blocks(vectors);
      OTRO_UNROLL
      for (size_t i = 0; i < kSquare; ++i) store(vectors[i], to + (row + i) * kVectorBytes);
    }
  }
}

OTRO_KERNEL(ChooseRows) {
  const ChooseRows job = *this;
  for (size_t first = 0; first < job.count; first += kSquare) {
    const V8 sixteen =
        in_register(hn::LoadDup128(hn::ScalableTag<uint8_t>(), &job.numbers[first].raw));
    for (size_t at = 0; at < job.shape.row_bytes; at += kLanes8) {
      V8 vectors[kSquare];
      const Byte* from = static_cast<const Byte*>(job.crossed) + crossed_offset(job.shape, at);
      choose_half<0>(from, job.shape.rows, sixteen, vectors);
      choose_half<kSquare / 2>(from, job.shape.rows, sixteen, vectors);
      transpose_within_blocks(vectors);
      Byte* to = static_cast<Byte*>(job.chosen) + first * job.stride + at;
      OTRO_UNROLL
      for (size_t i = 0; i < kSquare; ++i) {
        if (first + i < job.count) store(vectors[i], to + i * job.stride);
      }
    }
  }
}

}  // namespace otro::ct
