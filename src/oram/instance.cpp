#include "oram/instance.h"

#include <numeric>

#include "ct/declassify.h"
#include "ct/sort.h"

namespace otro::oram {
namespace {

// Room for kernels to run on, and an odd number of cache lines so that planes use different sets.
size_t stride_for(size_t slots) { return round_up(slots, 1024) + 17 * ct::kSortUnit; }

}  // namespace

size_t Instance::bytes_for(BlockShape blocks, size_t epoch) {
  return stride_for(Permutation::size_for(blocks.count + epoch)) * (blocks.width + 1) *
         sizeof(ct::Word);
}

Instance::Instance(const Blocks& blocks, size_t epoch)
    : blocks_(blocks), permutation_(blocks.count + epoch), memory_(bytes_for(blocks, epoch)) {}

ct::WordPlanes Instance::planes() const {
  return {memory_.as<ct::Word>(), stride_for(permutation_.size()), blocks_.width};
}

ct::Region Instance::region(ct::Place place) const {
  return {planes()[0], permutation_.size() * sizeof(ct::Word), permutation_.size(), place};
}

void Instance::shuffle() {
  const size_t slots = permutation_.size();
  ct::record(ct::Touch::kRebuild, region(ct::Place::here()), planes()[0], 0);
  for (size_t word = 0; word < blocks_.width; ++word) {
    ct::Word* dummies =
        std::copy_n(&blocks_.words[word * blocks_.count], blocks_.count, planes()[word]);
    std::fill_n(dummies, slots - blocks_.count, 0);
  }
  ct::Word* tags = planes()[blocks_.width];
  std::iota(tags, tags + slots, 0U);
  permutation_.apply(tags, slots);
  ct::sort(tags, planes(), slots);
}

ct::Words Instance::slots_for(const ct::Word* indices, const ct::Word* first_accesses, size_t count,
                              size_t accesses_before) const {
  ct::Words slots(count);
  for (size_t i = 0; i < count; ++i) {
    const auto access = static_cast<uint32_t>(accesses_before + i);
    const auto dummy = static_cast<uint32_t>(blocks_.count + access);
    slots[i] = select(equal(first_accesses[i], access), indices[i], dummy);
  }
  permutation_.apply(slots.data(), count);
  return slots;
}

void Instance::read(Stash& stash, const ct::Word* indices, size_t count, ct::WordPlanes out) const {
  ct::Words first_accesses(count);
  stash.append_indices(indices, count, first_accesses.data());
  const ct::Words hidden = slots_for(indices, first_accesses.data(), count, stash.size() - count);
  const auto slots = ct::declassify({hidden.data(), count}, ct::Reason::kOramAddress);
  if (ct::recorder != nullptr) {
    const ct::Region all = region(ct::Place::here());
    if (stash.size() == count) ct::record(ct::Touch::kEpoch, all, planes()[0], 0);
    for (const uint32_t slot : slots) {
      ct::record(ct::Touch::kSlot, all, planes()[0] + slot, sizeof(ct::Word));
    }
  }
  for (size_t word = 0; word < out.count; ++word) {
    std::ranges::transform(slots, out[word],
                           [plane = planes()[word]](uint32_t slot) { return plane[slot]; });
  }
  stash.exchange_blocks(first_accesses.data(), count, out);
}

}  // namespace otro::oram
