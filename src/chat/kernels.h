// These work on cells of whole characters with holes between them, unless they need them compact.
#pragma once

#include "text/cell.h"

namespace otro::chat {

constexpr uint32_t kUntrusted = text::kMarked;
constexpr size_t kEscapedBytes = 6;

struct MarkUntrusted {
  ct::Word* cells;
  size_t size;
  OTRO_DECLARE_KERNEL;
};

// Moves kUntrusted from the cells to `untrusted`.
struct TakeMarks {
  ct::Word* cells;
  size_t size;
  ct::Byte* untrusted;
  OTRO_DECLARE_KERNEL;
};

// Gives 1 if any word is not zero, and else 0.
struct AnyOf {
  const ct::Word* words;
  size_t size;
  ct::Word* result;
  OTRO_DECLARE_KERNEL;
};

// Adds `from` to the holes of `to`, if the condition is `wanted`.
struct AddIf {
  const ct::Word* condition;
  uint32_t wanted;
  const ct::Word* from;
  size_t size;
  ct::Word* to;
  OTRO_DECLARE_KERNEL;
};

struct Strip {
  ct::Word* cells;
  ct::Word* characters;  // From decode_utf8. It is overwritten.
  size_t size;
  const ct::Word* stripped;  // Code points.
  size_t stripped_count;
  bool left;
  bool right;
  OTRO_DECLARE_KERNEL;
};

// Gives 1 where the pattern starts in compact cells, and else 0.
struct FindPattern {
  const ct::Word* cells;
  size_t size;
  const ct::Byte* pattern;
  size_t pattern_size;
  bool only_at_end;
  ct::Word* matches;
  OTRO_DECLARE_KERNEL;
};

// Drops each match that overlaps one before it, and all after the first `most`.
struct DropOverlaps {
  ct::Word* matches;
  size_t size;
  uint32_t pattern_size;
  uint32_t most;
  OTRO_DECLARE_KERNEL;
};

// Keeps the characters from `start` up to `stop`. A negative one counts from the end.
struct KeepSlice {
  ct::Word* cells;
  size_t size;
  int32_t start;
  int32_t stop;
  OTRO_DECLARE_KERNEL;
};

// Keeps what lies between matches `index` - 1 and `index`. A negative one counts from the end.
struct KeepField {
  ct::Word* cells;
  const ct::Word* matches;
  size_t size;
  uint32_t pattern_size;
  int32_t index;
  OTRO_DECLARE_KERNEL;
};

// Writes `replacement`, which has holes at its end, over each match.
struct ReplaceMatches {
  ct::Word* cells;
  const ct::Word* matches;
  size_t size;
  const ct::Word* replacement;
  size_t pattern_size;
  OTRO_DECLARE_KERNEL;
};

// Writes kEscapedBytes cells for each one.
struct EscapeJson {
  const ct::Word* cells;
  size_t size;
  ct::Word* escaped;
  OTRO_DECLARE_KERNEL;
};

// Whether two compact texts in buffers of one size are the same: 1 or 0.
struct AreSame {
  const ct::Word* first;
  const ct::Word* second;
  size_t size;
  ct::Word* result;
  OTRO_DECLARE_KERNEL;
};

}  // namespace otro::chat
