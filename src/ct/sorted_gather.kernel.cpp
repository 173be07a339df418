#include "ct/sorted_gather.h"

#include "ct/vector.h"

namespace otro::ct {

OTRO_KERNEL(ListPositions) {
  for (size_t i = 0; i < size; i += kLanes32) store(positions_from(i), positions + i);
}

OTRO_KERNEL(JoinPositions) {
  for (size_t i = 0; i < size; i += kLanes32) {
    store(hn::ShiftLeftSame(load(indices + i), position_bits) | positions_from(i), indices + i);
  }
}

OTRO_KERNEL(SplitPositions) {
  for (size_t i = 0; i < size; i += kLanes32) {
    const V32 joined = load(indices + i);
    store(joined & splat32((1U << position_bits) - 1), positions + i);
    store(hn::ShiftRightSame(joined, position_bits), indices + i);
  }
}

OTRO_KERNEL(Offsets) {
  const V32 start = splat32(*block << block_bits);
  for (size_t i = 0; i < count; i += kLanes32) store(load(indices + i) - start, offsets + i);
}

OTRO_KERNEL(PlanSteps) {
  const PlanSteps job = *this;
  for (size_t i = 0; i < job.steps; i += kLanes32) {
    const V32 step = positions_from(i);
    V32 group = splat32(0);
    for (uint32_t next = 1; next < job.groups; ++next) {
      const Word first_step = next + (job.indices[next * job.group_size] >> job.block_bits);
      group += unless(exceeds(splat32(first_step), step), splat32(1));
    }
    store(group, job.group_of_step + i);
    store(step - group, job.block_of_step + i);
  }
}

OTRO_KERNEL(KeepInBlock) {
  const KeepInBlock job = *this;
  const V32 wanted = splat32(*job.block);
  for (size_t i = 0; i < job.count; i += kLanes32) {
    const auto is_inside = hn::ShiftRightSame(load(job.indices + i), job.block_bits) == wanted;
    store(when(is_inside, load(job.values + i)), job.values + i);
  }
}

}  // namespace otro::ct
