#include "oram/plain_table.h"

#include <bit>

#include "ct/declassify.h"
#include "ct/recorder.h"

namespace otro::oram {

PlainTable::PlainTable(std::span<const Entry> entries)
    : slots_(std::bit_ceil(2 * entries.size() + 2), Entry{0, 0, 0, LookUp::kMiss}) {
  for (const Entry& entry : entries) find(entry.left, entry.right) = entry;
}

size_t PlainTable::first_slot_for(uint32_t left, uint32_t right) const {
  constexpr uint64_t kGoldenRatio = 0x9E3779B97F4A7C15;
  return (uint64_t{left} << 32 | right) * kGoldenRatio >> (std::countl_zero(slots_.size()) + 1);
}

Entry& PlainTable::find(uint32_t left, uint32_t right) {
  const ct::Region region(slots_.data(), slots().size_bytes(), slots_.size());
  for (size_t slot = first_slot_for(left, right);; ++slot) {
    Entry& entry = slots_[slot & (slots_.size() - 1)];
    ct::record(ct::Touch::kRead, region, &entry, sizeof entry);
    if (entry.rank == LookUp::kMiss || (entry.left == left && entry.right == right)) return entry;
  }
}

void PlainTable::look_up(std::span<LookUp> batch) {
  for (LookUp& query : batch) {
    const Entry& entry = find(ct::declassify(query.left, ct::Reason::kUnprotected),
                              ct::declassify(query.right, ct::Reason::kUnprotected));
    query.id = entry.id;
    query.rank = entry.rank;
  }
}

}  // namespace otro::oram
