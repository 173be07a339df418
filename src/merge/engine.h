#pragma once

#include <optional>

#include "lookup/phrase_tables.h"
#include "lookup/sparse_map.h"
#include "model/vocabulary.h"
#include "oram/table.h"
#include "text/cell.h"

namespace otro::merge {

// Textbook byte-pair encoding over a Table. Bytes, ids and ranks stay secret here, but piece
// lengths and merge positions do not.
class Engine {
 public:
  Engine() = default;
  Engine(const model::Bpe& bpe, const model::Vocabulary& vocabulary);

  // What the Table must hold.
  std::vector<oram::Entry> entries() const;
  size_t entry_count() const { return pairs_.size(); }

  // Settles which pieces there are. It makes no look-ups.
  void prepare(text::Cells& cells) const;
  // The first place from `position` on where a prepared text can be cut without changing its ids.
  static size_t next_cut(const text::Cells& cells, size_t position);
  // Takes a prepared text, or a part of one between cuts, and leaves token cells and holes.
  void find_tokens(text::Cells& cells, oram::Table& table) const;

  void fields(auto& archive) {
    archive(pairs_, byte_level_, byte_ids_, whole_pieces_, joined_bytes_);
  }

 private:
  void take_whole_pieces(text::Cells& cells) const;
  void cut_between_words(text::Cells& cells) const;
  void find_atoms(text::Cells& cells, oram::Table& table) const;

  Array<model::Merge> pairs_;  // The merges by rank, and then the atoms.
  bool byte_level_ = false;
  ct::Table byte_ids_;
  lookup::SparseMap joined_bytes_;                    // 1 for two bytes that some merge joins.
  std::optional<lookup::PhraseTables> whole_pieces_;  // The tokens that only ignore_merges gives.
};

}  // namespace otro::merge
