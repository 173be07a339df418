#pragma once

#include "lookup/sparse_map.h"
#include "model/vocabulary.h"
#include "text/cell.h"

namespace otro::text {

// Atoms with no token vanish before merging, or become model::kUnknownByte if there is an
// unk_token.
class UnknownAtoms {
 public:
  UnknownAtoms() = default;
  UnknownAtoms(const model::Bpe& bpe, const model::Vocabulary& vocabulary);

  void apply(Cells& cells, const RunOptions& options) const;
  void fields(auto& archive) { archive(known_, byte_level_, has_token_, fuse_); }

 private:
  lookup::SparseMap known_;
  bool byte_level_ = false;
  bool has_token_ = false;
  bool fuse_ = false;
};

struct ReplaceUnknown {
  ct::Word* cells;
  const ct::Word* known;  // At the first byte of each atom.
  size_t size;
  bool byte_level;
  bool has_token;
  bool fuse;
  OTRO_DECLARE_KERNEL;
};

}  // namespace otro::text
