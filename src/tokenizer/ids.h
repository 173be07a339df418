#pragma once

#include "text/cell.h"

namespace otro {

// count = count + extra, rounded up to a multiple of `step` if `rounds`, and at least `least`.
struct AdjustCount {
  ct::Word* count;
  uint32_t extra;
  bool rounds;
  ct::Divisor step;
  const ct::Word* least;
  OTRO_DECLARE_KERNEL;
};

// Of `count` compact cells, keeps the first `most`, or the last.
struct KeepSome {
  ct::Word* cells;
  size_t size;
  const ct::Word* count;
  uint32_t most;
  bool keeps_last;
  OTRO_DECLARE_KERNEL;
};

// Moves the first `count` ids to the end, with `pad_id` before them.
struct AlignRight {
  ct::Word* ids;
  size_t size;
  const ct::Word* count;
  uint32_t pad_id;
  OTRO_DECLARE_KERNEL;
};

// Writes exactly `size` ids: that of each token cell, and `pad_id` for each hole.
struct WriteIds {
  const ct::Word* cells;
  size_t size;
  uint32_t pad_id;
  ct::Word* ids;
  OTRO_DECLARE_KERNEL;
};

}  // namespace otro
