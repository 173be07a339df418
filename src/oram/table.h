#pragma once

#include <cstdint>
#include <span>

#include "ct/secret.h"

namespace otro::oram {

// The vocabulary and the merges in one map. A key is a pair of ids, or kAtom and an atom.
struct Entry {
  static constexpr uint32_t kAtom = (1 << 21) - 1;

  uint32_t left;
  uint32_t right;
  uint32_t id;
  uint32_t rank;
};

struct LookUp {
  static constexpr uint32_t kMiss = UINT32_MAX;  // As the rank.

  ct::Word left;
  ct::Word right;
  ct::Word id;
  ct::Word rank;
};

// Read-only. What the host sees of the keys depends on the implementation.
class Table {
 public:
  virtual ~Table() = default;
  // Fills in the id and rank of each.
  virtual void look_up(std::span<LookUp> batch) = 0;
};

}  // namespace otro::oram
