#pragma once

#include "base/fork_safe.h"
#include "ct/buffer.h"

namespace otro::oram {

// The tree and stash of a Path ORAM (Stefanov et al., 2013), without its position map.
// A slot is its block's index plus one (zero if empty), its leaf, and its words.
class PathTree {
 public:
  static constexpr size_t kBucketSlots = 4;
  // Their measurements put overflow at this size below 2^-80 an access.
  static constexpr size_t kStashSlots = 89;
  enum Plane : uint8_t { kName, kLeaf, kFirstWord };

  static size_t leaves_for(size_t count);
  static size_t bytes_for(size_t count, size_t width);

  // Places every block at once, obliviously. `leaves` are random, and below leaves_for(count).
  PathTree(ct::WordPlanes blocks, const ct::Word* leaves, size_t count);

  // Reads the path to `leaf`, which it declassifies, and copies out the block's words.
  void take(ct::Word index, ct::Word leaf, ct::Word* words);
  // Gives that block a new leaf and new words, and writes the path back.
  void put(ct::Word index, ct::Word new_leaf, const ct::Word* words);

  // Throws if a block has ever been lost.
  void require_no_overflow() const;

 private:
  ct::Word* bucket(size_t depth) const;
  void record_bucket(size_t depth) const;
  ct::WordPlanes working() const;
  ct::Word* scratch() const { return working()[planes_]; }
  void evict();

  size_t planes_;
  size_t height_;  // The depth of the leaves.
  size_t path_slots_;
  size_t working_slots_;
  UninheritedMemory tree_;  // Buckets in heap order, each as its planes.
  // The path from leaf to root, the stash, and then room for what overflows it.
  UninheritedMemory working_;
  uint32_t path_ = 0;
  ct::Mask overflowed_;
};

// Copies the words of the item that is named `*name` out of the planes, or into them.
struct ExchangeNamed {
  const ct::Word* names;
  size_t size;
  const ct::Word* name;
  ct::WordPlanes planes;
  ct::Word* words;
  bool writes;
  OTRO_DECLARE_KERNEL;
};

// Gives each block the first slot that it may take on the path to `path`, and each empty slot
// `size`.
struct FindDeepestSlots {
  const ct::Word* names;
  const ct::Word* leaves;
  size_t size;
  uint32_t path;
  size_t height;
  ct::Word* slots;
  OTRO_DECLARE_KERNEL;
};

}  // namespace otro::oram
