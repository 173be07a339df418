#pragma once

#include <absl/container/flat_hash_map.h>

#include "oram/table.h"

namespace otro::oram {

// An ordinary hash table: the host sees every key. Threads may share one.
class PlainTable final : public Table {
 public:
  // Of entries with one key, the last counts.
  explicit PlainTable(std::span<const Entry> entries);
  void look_up(std::span<LookUp> batch) override;

 private:
  absl::flat_hash_map<uint64_t, std::pair<uint32_t, uint32_t>> ids_and_ranks_;
};

}  // namespace otro::oram
