#pragma once

#include "base/fork_safe.h"
#include "ct/table.h"

namespace otro::oram {

// A keyed permutation: a Feistel network whose round functions are random tables, scanned in full.
//
// A number is high * 2^low_bits + low. Rounds add to `low` and to `high` in turn, each modulo its
// own range, so the domain can be any multiple of 2^low_bits and needs no cycle walking.
class Permutation {
 public:
  explicit Permutation(size_t least_size);
  static size_t size_for(size_t least_size);

  size_t size() const { return size_; }
  void draw_key();
  // Works in place, and runs on like ct::gather.
  void apply(ct::Word* numbers, size_t count) const;

 private:
  size_t size_;
  unsigned low_bits_;
  size_t rounds_;
  size_t table_bytes_;
  UninheritedMemory tables_;
};

// Adds the last round's random words to one half, and leaves that half as the next round's indices.
struct FeistelRound {
  ct::Word* numbers;
  ct::Word* random;
  size_t count;
  unsigned low_bits;
  uint32_t highs;
  bool changes_high;
  OTRO_DECLARE_KERNEL;
};

}  // namespace otro::oram
