// Tests on vectors of cells, for kernels.
#pragma once

#include "ct/vector.h"
#include "text/cell.h"

namespace otro::text {
inline namespace HWY_NAMESPACE {

using namespace ct;

OTRO_INLINE auto bits_are(V32 cells, uint32_t mask, uint32_t bits) {
  return (cells & splat32(mask)) == splat32(bits);
}
OTRO_INLINE auto are_continuations(V32 cells) {
  return bits_are(cells, kText | 0xC0, kText | 0x80);
}
OTRO_INLINE auto continue_piece(V32 cells) { return bits_are(cells, kText | kCut, kText); }
OTRO_INLINE V32 without(V32 cells, uint32_t bits) { return hn::AndNot(splat32(bits), cells); }

}  // namespace HWY_NAMESPACE
}  // namespace otro::text
