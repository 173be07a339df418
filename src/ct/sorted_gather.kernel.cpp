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

OTRO_KERNEL(PairGroupsAndBlocks) {
  const PairGroupsAndBlocks job = *this;
  const auto [groups, group_size, blocks, block_bits] = job.pairing;
  for (size_t group = 0; group < groups; ++group) {
    job.first_blocks[group] = low_byte(job.indices[group * group_size] >> block_bits);
    job.last_blocks[group] = low_byte(job.indices[(group + 1) * group_size - 1] >> block_bits);
  }
  for (size_t block = 0; block < blocks; block += kLanes32) {
    const V32 starts = hn::ShiftLeftSame(positions_from(block), block_bits);
    V32 earlier = splat32(0);
    for (size_t group = 1; group < groups; ++group) {
      earlier += when(exceeds(starts, splat32(job.indices[group * group_size])), splat32(1));
    }
    store_narrowed(earlier, job.group_of_block + block);
  }
}

OTRO_KERNEL(OffsetsInBlocks) {
  const OffsetsInBlocks job = *this;
  const V32 mask = splat32((1U << job.block_bits) - 1);
  for (size_t i = 0; i < job.count; i += kLanes32) {
    store(load(job.indices + i) & mask, job.offsets + i);
  }
}

OTRO_KERNEL(CarryValues) {
  const CarryValues job = *this;
  const auto [groups, group_size, blocks, block_bits] = job.pairing;
  for (size_t lane = 0; lane < group_size; lane += kLanes32) {
    V32 value = splat32(0);
    V32 block = splat32(0);
    for (size_t i = lane; i < blocks * group_size; i += group_size, block += splat32(1)) {
      const auto is_inside = hn::ShiftRightSame(load(job.indices + i), block_bits) == block;
      value = select(is_inside, load(job.values + i), value);
      store(value, job.values + i);
    }
  }
}

OTRO_KERNEL(AddFirstBlocks) {
  const AddFirstBlocks job = *this;
  const auto [groups, group_size, blocks, block_bits] = job.pairing;
  for (size_t first = 0; first < groups * group_size; first += group_size) {
    const V32 block = splat32(job.indices[first] >> block_bits);
    for (size_t i = first; i < first + group_size; i += kLanes32) {
      const auto is_inside = hn::ShiftRightSame(load(job.indices + i), block_bits) == block;
      store(select(is_inside, load(job.from_first_blocks + i), load(job.values + i)),
            job.values + i);
    }
  }
}

}  // namespace otro::ct
