#include "oram/path_tree.h"

#include "ct/vector.h"

namespace otro::oram {

using namespace ct;

OTRO_KERNEL(ExchangeNamed) {
  const ExchangeNamed job = *this;
  const V32 wanted = splat32(*job.name);
  for (size_t word = 0; word < job.planes.count; ++word) {
    Word* plane = job.planes[word];
    V32 value = splat32(job.writes ? job.words[word] : 0U);
    for (size_t i = 0; i < job.size; i += kLanes32) {
      const auto is_it = load(job.names + i) == wanted;
      if (job.writes) {
        store(select(is_it, value, load(plane + i)), plane + i);
      } else {
        value = select(is_it, load(plane + i), value);
      }
    }
    if (!job.writes)
      job.words[word] = first_lane(hn::MaxOfLanes(hn::ScalableTag<uint32_t>(), value));
  }
}

OTRO_KERNEL(FindDeepestSlots) {
  for (size_t i = 0; i < size; i += kLanes32) {
    V32 difference = load(leaves + i) ^ splat32(path);
    V32 slot = splat32(0);
    for (size_t level = 0; level < height; ++level) {
      slot = slot + unless(difference == splat32(0), splat32(PathTree::kBucketSlots));
      difference = hn::ShiftRight<1>(difference);
    }
    store(select(load(names + i) == splat32(0), splat32(static_cast<uint32_t>(size)), slot),
          slots + i);
  }
}

}  // namespace otro::oram
