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

  // Those of `tokenizers` 0.23 and 1.
  enum class Edition : uint8_t { kUnicode9, kUnicode17 };

  static Nfc build(Edition edition);

  void apply(Cells& cells, const RunOptions& options) const;

  void fields(auto& archive) {
    archive(entries_, parts_[0], parts_[1], parts_[2], parts_[3], seconds_, rounds_[0], rounds_[1],
            rounds_[2]);
  }

 private:
  // The pairs whose first has taken in a given number of characters.
  struct Round {
    void fields(auto& archive) { archive(firsts, composites, has_overlaps); }

    lookup::SparseMap firsts;      // A number for each.
    lookup::SparseMap composites;  // By that number, with the second's above kFirstBits.
    bool has_overlaps = false;     // Some character pairs with itself.
  };

  Cells decompose(Cells bytes, size_t threads) const;
  void compose(Cells& characters, size_t threads) const;

  // Marks and characters that decompose have an entry. Its parts are cells with the rank of their
  // combining class in the spare bits. Entries with more parts come first, so the later tables are
  // short; each ends in a zero, which serves the entries past it.
  lookup::SparseMap entries_;
  ct::Table parts_[kMaxParts];
  lookup::SparseMap seconds_;  // A number for each character that can join a starter.
  Round rounds_[kMaxParts - 1];
};

}  // namespace otro::text
