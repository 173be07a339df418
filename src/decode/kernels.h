#pragma once

#include "decode/decoder.h"

namespace otro::decode {

// The facts of an outline: two counts, and flags.
constexpr unsigned kCountBits = 12;
constexpr uint32_t kCountMask = (1 << kCountBits) - 1;
constexpr unsigned kOutlineSizeShift = 0;
constexpr unsigned kFirstTokenSpacesShift = kCountBits;
constexpr uint32_t kIsSpecial = text::kMarked;
constexpr uint32_t kIsUnknown = text::kFault;
constexpr uint32_t kIsToken = text::kToken;

struct BoundIds {
  ct::Word* ids;
  size_t size;
  uint32_t padding_id;  // The one before it stands for unknown ids.
  OTRO_DECLARE_KERNEL;
};

// Turns what gives no text into padding, whose entry and outline are 0.
struct DropSilentIds {
  ct::Word* ids;
  ct::Word* entries;
  ct::Word* outlines;
  ct::Word* sizes;  // Becomes the bytes that each outline lacks.
  const ct::Word* facts;
  size_t size;
  uint32_t padding_id;
  uint32_t barred_flags;
  ct::Word* first_token_spaces;
  ct::Mask* has_token;
  OTRO_DECLARE_KERNEL;
};

struct AddUpLength {
  const ct::Word* outline_bytes;
  const ct::Word* cut_bytes;
  const ct::Word* first_token_spaces;
  ct::Word* length;
  OTRO_DECLARE_KERNEL;
};

// One fault in a run of fallback bytes turns every byte of the run into U+FFFD.
struct SpoilFallbackRuns {
  ct::Word* bytes;
  ct::Word* characters;
  size_t size;
  OTRO_DECLARE_KERNEL;
};

// What follows moves up.
struct StripFirst {
  ct::Word* characters;
  size_t size;
  uint32_t stripped;
  ct::Mask* has_text;
  OTRO_DECLARE_KERNEL;
};

// Takes out an unfinished character at the end, for the next step of a stream.
struct HoldBack {
  const ct::Word* bytes;
  ct::Word* characters;
  size_t size;
  const ct::Word* count;
  const ct::Mask* step_has_token;
  StreamState* state;
  OTRO_DECLARE_KERNEL;
};

}  // namespace otro::decode
