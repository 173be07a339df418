#pragma once

#include <span>

#include "lookup/longest_match.h"
#include "lookup/sparse_map.h"
#include "model/spec.h"
#include "text/cell.h"

namespace otro::text {

// Turns each added token in the text, leftmost and longest first, into one token cell and holes.
class AddedTokens {
 public:
  // In the value of a match, above the id.
  static constexpr uint32_t kSpecial = 1 << 21;
  static constexpr uint32_t kSingleWord = 1 << 22;
  static constexpr uint32_t kStripsLeft = 1 << 23;
  static constexpr uint32_t kStripsRight = 1 << 24;
  static constexpr uint32_t kControl = 1 << 25;
  // The kinds of character that those flags ask about.
  static constexpr uint32_t kSpace = 1;
  static constexpr uint32_t kWord = 2;
  static constexpr uint32_t kUntrusted = 4;

  AddedTokens() = default;
  AddedTokens(std::span<const model::AddedToken> tokens, bool space_is_marker, bool is_format_2);

  void apply(Cells& cells, const RunOptions& options) const;
  bool has_control_tokens() const { return has_control_tokens_; }
  void fields(auto& archive) { archive(reversed_, kinds_, has_control_tokens_); }

 private:
  lookup::PhraseTables reversed_;
  std::optional<lookup::SparseMap> kinds_;  // Absent if no token has such a flag.
  bool has_control_tokens_ = false;
};

struct NoteUntrusted {
  const ct::Byte* untrusted;
  size_t size;
  ct::Word* kinds;
  OTRO_DECLARE_KERNEL;
};

struct TakeAddedTokens {
  ct::Word* cells;
  size_t size;
  lookup::LongestMatches::View reversed_matches;  // None overlap.
  ct::Word* kinds;                                // At the first byte of each character.
  bool split_special;
  OTRO_DECLARE_KERNEL;
};

}  // namespace otro::text
