#include "lookup/sparse_map.h"

#include "ct/vector.h"

namespace otro::lookup {

using namespace ct;

OTRO_KERNEL(DescendTrie) {
  for (size_t i = 0; i < count; i += kLanes32) {
    const V32 field = hn::ShiftRightSame(load(keys + i), shift) & splat32(field_mask);
    store(load(blocks + i) * splat32(block_size) + hn::Min(field, splat32(limit)), blocks + i);
  }
}

}  // namespace otro::lookup
