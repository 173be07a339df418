#pragma once

#include "lookup/automaton.h"
#include "lookup/sparse_map.h"
#include "model/spec.h"
#include "text/cell.h"
#include "text/regex/syntax.h"

namespace otro::text {

// Finds the successive matches of a pattern in every piece.
class Matcher {
 public:
  // In a result: any of these bits inside a match, and this one at its first byte.
  static constexpr uint32_t kInside = lookup::Automaton::kStateMask;
  static constexpr uint32_t kBegins = lookup::Automaton::kSpareBit;

  Matcher() = default;
  Matcher(const regex::Node& pattern, bool space_is_marker);

  bool can_match() const { return can_match_; }
  // One result for each cell. Those for cells that are not text hold anything.
  ct::Words find(const Cells& cells, size_t threads = 1) const;

  void fields(auto& archive) { archive(classes_, backward_, forward_, can_match_); }

 private:
  lookup::SparseMap classes_;
  lookup::Automaton backward_;
  lookup::Automaton forward_;
  bool can_match_ = false;
};

regex::Node parse_pattern(const model::SearchPattern& pattern);

// Turns one value a character into an automaton's symbols, restarting at each piece.
struct MakeSymbols {
  const ct::Word* cells;
  size_t size;
  ptrdiff_t restart_lookahead;  // 0 to restart at the first byte of a piece, 1 at the last.
  ct::Word* values;
  OTRO_DECLARE_KERNEL;
};

}  // namespace otro::text
