#pragma once

#include "ct/buffer.h"

namespace otro::ct {

constexpr size_t kShortestSort = 16;

// A bitonic network: sorts by key, and moves the values along. The keys must be distinct and below
// 2^31, and `size` a power of two, kShortestSort or more.
struct Sort {
  Word* keys;
  Word* values;
  size_t size;
  OTRO_DECLARE_KERNEL;
};

}  // namespace otro::ct
