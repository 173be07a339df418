#include "ct/block_gather.h"

#include "ct/vector.h"

namespace otro::ct {

OTRO_KERNEL(MergeChosen) {
  const MergeChosen job = *this;
  V32 steps_left = splat32(*job.chosen);
  for (size_t step = 0; step < job.steps; ++step, steps_left -= splat32(1)) {
    const V8 mask = in_register(as<uint8_t>(when(steps_left == splat32(0), splat32(UINT32_MAX))));
    const Byte* source = static_cast<const Byte*>(job.from) + step * job.from_step;
    Byte* target = static_cast<Byte*>(job.to) + step * job.to_step;
    const size_t size = HWY_MIN(job.bytes, job.from_size - step * job.from_step);
    for (size_t row = 0; row < size; row += kRowEntries) {
      OTRO_UNROLL
      for (size_t i = 0; i < kRowEntries; i += kLanes8) {
        store(load(target + row + i) | (load(source + row + i) & mask), target + row + i);
      }
    }
  }
}

OTRO_KERNEL(NumberIndices) {
  for (size_t i = 0; i < count; i += kLanes32) {
    store(hn::Min(load(indices + i), splat32(last)), bounded + i);
  }
  for (size_t i = 0; i < size; i += kLanes32) store(positions_from(i), positions + i);
}

OTRO_KERNEL(Offsets) {
  const V32 start = splat32(*block << block_bits);
  for (size_t i = 0; i < count; i += kLanes32) store(load(indices + i) - start, offsets + i);
}

OTRO_KERNEL(PairGroupsAndBlocks) {
  const PairGroupsAndBlocks job = *this;
  for (uint32_t group = 0; group < job.groups; ++group) {
    const Word block = job.indices[group * job.group_size] >> job.block_bits;
    job.block_of_group[group] = block;
    for (size_t i = 0; i < job.blocks; i += kLanes32) {
      store(
          select(splat32(block) < positions_from(i), splat32(group), load(job.group_of_block + i)),
          job.group_of_block + i);
    }
  }
}

OTRO_KERNEL(KeepInBlock) {
  const KeepInBlock job = *this;
  const V32 wanted = splat32(*job.block);
  for (size_t i = 0; i < job.count; i += kLanes32) {
    const auto is_inside = hn::ShiftRightSame(load(job.indices + i), job.block_bits) == wanted;
    store(when(is_inside, load(job.found + i)), job.values + i);
  }
}

}  // namespace otro::ct
