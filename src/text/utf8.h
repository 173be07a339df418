#pragma once

#include <optional>

#include "text/cell.h"

namespace otro::text {

constexpr uint32_t kReplacementCharacter = 0xFFFD;
constexpr uint32_t kNoFault = UINT32_MAX;

// Puts each character in the cell of its first byte, with its size in the spare bits, and leaves
// holes after it. The longest start of an ill-formed one becomes U+FFFD with kFault.
Cells decode_utf8(const Cells& bytes);

// Declassifies the position of the first cell with kFault.
std::optional<size_t> first_fault(const Cells& cells);
// Throws InputError.
void require_utf8(const Cells& bytes);

// The bytes that each cell will take: one for a token.
ct::Words utf8_widths(const Cells& characters);

// From characters back to bytes. None may have to move left. What does not fit in `capacity` is
// lost.
void encode_utf8(Cells& characters, size_t capacity);

struct DecodeUtf8 {
  const ct::Word* bytes;
  size_t size;
  ct::Word* characters;
  OTRO_DECLARE_KERNEL;
};

struct FindFirstFault {
  const ct::Word* cells;
  size_t size;
  ct::Word* position;  // Or kNoFault.
  OTRO_DECLARE_KERNEL;
};

struct MeasureUtf8 {
  const ct::Word* characters;
  size_t size;
  ct::Word* widths;
  OTRO_DECLARE_KERNEL;
};

// Each character must be followed by a hole for every further byte.
struct EncodeUtf8 {
  ct::Word* cells;
  size_t size;
  OTRO_DECLARE_KERNEL;
};

}  // namespace otro::text
