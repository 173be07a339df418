#pragma once

#include "lookup/sparse_map.h"
#include "text/cell.h"

namespace otro::text {

// Unicode normalization form C. It always runs in full: whether a text is already in NFC is secret.
class Nfc {
 public:
  // A longer run of combining marks is refused. Unicode's stream-safe limit is 30.
  static constexpr size_t kMaxMarks = 256;
  static constexpr size_t kMaxParts = 4;

  static Nfc build();

  void apply(Cells& cells, const RunOptions& options) const;

  void fields(auto& archive) {
    archive(entries_, parts_[0], parts_[1], parts_[2], parts_[3], roles_, composites_);
  }

 private:
  Cells decompose(Cells bytes) const;
  void compose(Cells& characters) const;

  // Marks and characters that decompose have an entry. Its parts are cells with the rank of their
  // combining class in the spare bits.
  lookup::SparseMap entries_;
  ct::Table parts_[kMaxParts];
  // A character's number as the first of a pair, or above kFirstBits as the second.
  lookup::SparseMap roles_;
  lookup::SparseMap composites_;  // By those two numbers together.
};

}  // namespace otro::text
