#pragma once

#include <cstdint>
#include <vector>

#include "ct/table.h"

namespace otro::lookup {

// Maps secret keys, such as code points, to values: a three-level trie of scanned tables in which
// equal blocks are stored once.
class SparseMap {
 public:
  SparseMap() = default;
  // Key i has values[i], and every later key has zero.
  explicit SparseMap(std::vector<uint32_t> values);

  // The bits of a key above the low 21 are ignored. Runs on like ct::gather, and may work in place.
  void look_up(const ct::Word* keys, size_t count, ct::Word* values, size_t threads = 1) const;

  void fields(auto& archive) { archive(top_, middle_, leaves_); }

 private:
  void look_up_share(const ct::Word* keys, size_t count, ct::Word* values) const;

  ct::Table top_;
  ct::Table middle_;
  ct::Table leaves_;
};

// indices[i] = blocks[i] * block_size + the field of keys[i] at `shift`, which is at most `limit`.
struct DescendTrie {
  const ct::Word* keys;
  int shift;
  uint32_t field_mask;
  uint32_t limit;
  uint32_t block_size;
  ct::Word* blocks;  // Becomes the indices.
  size_t count;
  OTRO_DECLARE_KERNEL;
};

}  // namespace otro::lookup
