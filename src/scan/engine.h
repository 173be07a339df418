#pragma once

#include "lookup/candidate_tables.h"
#include "model/vocabulary.h"
#include "scan/long_tokens.h"
#include "text/cell.h"

namespace otro::scan {

// Byte-pair encoding whose instructions and addresses depend on the number of cells alone.
class Engine {
 public:
  Engine() = default;
  explicit Engine(const model::Vocabulary& vocabulary);

  // Leaves one cell for each token, and holes. The new ones hold the token's last byte and number.
  void find_tokens(text::Cells& cells, size_t threads = 1) const;
  // Turns those into token cells. It scans a large table, so compact and shorten them first.
  void find_ids(text::Cells& cells, size_t threads = 1) const;

  void fields(auto& archive) { archive(candidates_, long_tokens_, first_of_byte_, ids_); }
  bool is_sound() const {
    return candidates_.levels.size() + long_tokens_.lanes.size() <= kGroupLanes;
  }

 private:
  lookup::CandidateTables candidates_;
  LongTokens long_tokens_;
  ct::Table first_of_byte_;
  ct::Table ids_;  // At first_of_byte_[last byte] + number. Number 0 is the byte's fallback.
};

}  // namespace otro::scan
