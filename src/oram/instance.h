#pragma once

#include "oram/memory.h"
#include "oram/permutation.h"
#include "oram/stash.h"

namespace otro::oram {

// A read-only square-root ORAM: the blocks and one dummy for each access of an epoch, shuffled.
class Instance {
 public:
  Instance(const Blocks& blocks, size_t epoch);
  static size_t bytes_for(BlockShape blocks, size_t epoch);

  // An epoch needs a new key and then a shuffle. Only the shuffle is slow, and it takes no locks.
  void draw_key() { permutation_.draw_key(); }
  void shuffle();

  // The stash holds this epoch's accesses, and must have room for these. Access t reads dummy t if
  // it is a repeat, so no slot is read twice: the slots are a uniform draw without replacement.
  void read(Stash& stash, const ct::Word* indices, size_t count, ct::WordPlanes out) const;

 private:
  ct::Words slots_for(const ct::Word* indices, const ct::Word* first_accesses, size_t count,
                      size_t accesses_before) const;
  ct::WordPlanes planes() const;
  ct::Region region(ct::Place place) const;  // The first plane. The others are read alike.

  const Blocks& blocks_;
  Permutation permutation_;
  UninheritedMemory memory_;  // The planes of the blocks, then the tags that they are sorted by.
};

}  // namespace otro::oram
