#pragma once

#include <optional>

#include "lookup/candidate_tables.h"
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
  std::span<const oram::Entry> entries() const { return {entries_.data(), entries_.size()}; }

  // Leaves token cells and holes.
  void find_tokens(text::Cells& cells, oram::Table& table) const;

  void fields(auto& archive) { archive(entries_, byte_level_, byte_ids_, whole_pieces_); }

 private:
  void take_whole_pieces(text::Cells& cells) const;
  void find_atoms(text::Cells& cells, oram::Table& table) const;

  Array<oram::Entry> entries_;
  bool byte_level_ = false;
  ct::Table byte_ids_;
  std::optional<lookup::CandidateTables>
      whole_pieces_;  // The tokens that only ignore_merges gives.
};

}  // namespace otro::merge
