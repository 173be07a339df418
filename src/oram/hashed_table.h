#pragma once

#include "ct/table.h"
#include "oram/memory.h"
#include "oram/table.h"

namespace otro::oram {

// Entries as Blocks, placed by a public perfect hash. Sessions share one.
class HashedEntries {
 public:
  // Of entries with one key, the last counts.
  explicit HashedEntries(std::span<const Entry> entries);

  static BlockShape shape_for(size_t entries);

  const Blocks& blocks() const { return blocks_; }
  // The one block in which each key could be. It scans the pilots.
  ct::Words indices_of(std::span<const LookUp> batch) const;

 private:
  uint64_t seed_ = 0;
  ct::Table pilots_;
  Blocks blocks_;
};

// A Table whose entries are in an oblivious Memory. A miss reads a block just as a hit does.
class HashedTable final : public Table {
 public:
  HashedTable(const HashedEntries& entries, Memory& memory) : entries_(entries), memory_(memory) {}
  void look_up(std::span<LookUp> batch) override;

 private:
  const HashedEntries& entries_;
  Memory& memory_;
};

}  // namespace otro::oram
