#pragma once

#include <vector>

#include "oram/table.h"

namespace otro::oram {

// An ordinary hash table with linear probing: the host sees every key. Threads may share one.
// Its layout follows from the entries alone, so that a saved trace can be replayed against it.
class PlainTable final : public Table {
 public:
  // Of entries with one key, the last counts.
  explicit PlainTable(std::span<const Entry> entries);
  void look_up(std::span<LookUp> batch) override;

  // An empty one has the rank LookUp::kMiss.
  std::span<const Entry> slots() const { return slots_; }
  size_t first_slot_for(uint32_t left, uint32_t right) const;

 private:
  // The key's slot, or the empty one where it would go.
  Entry& find(uint32_t left, uint32_t right);

  std::vector<Entry> slots_;
};

}  // namespace otro::oram
