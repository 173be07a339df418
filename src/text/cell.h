// The text stages work on one secret word for each byte of capacity.
//
// A cell is a hole (zero), a byte or character of text, or a finished token. Holes and tokens lie
// between pieces, never inside one, and the first cell of every piece has kCut.
#pragma once

#include <cstdint>

#include "ct/buffer.h"

namespace otro::text {

using Cells = ct::Words;

constexpr uint32_t kText = 1U << 31;
constexpr uint32_t kToken = 1U << 30;
constexpr uint32_t kCut = 1U << 29;
constexpr uint32_t kFault = 1U << 28;   // Ill-formed UTF-8.
constexpr uint32_t kMarked = 1U << 27;  // Means what the current stage says.
// A stage may keep six more bits from here, and clears them when it ends.
constexpr unsigned kSpareShift = 21;
constexpr uint32_t kSpareMask = 0x3F;
constexpr uint32_t kPayload = (1U << kSpareShift) - 1;  // The byte, code point or id.

constexpr size_t kMaxCells = size_t{1} << 31;

// For a cell that holds a byte.
OTRO_INLINE ct::Mask is_continuation(ct::Word cell) {
  return ct::equal(cell & (kText | 0xC0), kText | 0x80);
}

struct RunOptions {
  bool split_special = false;
  // No size may depend on the text, so a stage that can grow takes its worst case.
  bool fixed_capacity = false;
  // A byte for each cell, which is not zero where no control token may be. Or null.
  const ct::Byte* untrusted = nullptr;
  size_t threads = 1;  // The most that may share the look-ups in a long text.
};

}  // namespace otro::text
