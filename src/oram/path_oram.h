#pragma once

#include "oram/memory.h"
#include "oram/path_tree.h"

namespace otro::oram {

// Path ORAM with a recursive position map: each tree's leaves are the blocks of the next, until
// few enough are left to scan.
class PathOram final : public Memory {
 public:
  PathOram(const Blocks& blocks, Counters& counters);
  static size_t bytes_for(BlockShape blocks);

  void read(const ct::Word* indices, size_t count, ct::WordPlanes out) override;

 private:
  // Returns the leaf of block `index` in tree `level`, and records its new one.
  ct::Word move_leaf(size_t level, ct::Word index, const ct::Word* new_leaves);

  Counters& counters_;
  std::vector<std::unique_ptr<PathTree>> trees_;
  std::vector<uint32_t> leaf_masks_;
  size_t scanned_count_ = 0;
  std::unique_ptr<UninheritedMemory> scanned_;  // The last leaves, then their indices.
};

}  // namespace otro::oram
