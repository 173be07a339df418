// The stages that put text in or take it out: Prepend, Replace, Metaspace and the prefix space.
#pragma once

#include <string>

#include "text/matcher.h"

namespace otro::text {

constexpr size_t kMaxInsertedBytes = 16;

// Puts `text` in front of pieces.
struct Prefixer {
  void apply(Cells& cells, const RunOptions& options) const;
  void fields(auto& archive) { archive(text, first_piece_only, unless_present, needs_room_once); }
  bool is_sound() const { return text.size() <= kMaxInsertedBytes; }

  std::string text;
  bool first_piece_only = false;
  bool unless_present = false;
  // Every piece but the first follows an added token that left enough holes for `text`.
  bool needs_room_once = false;
};

struct Replacer {
  void apply(Cells& cells, const RunOptions& options) const;
  void fields(auto& archive) { archive(matcher, content, growth); }
  bool is_sound() const {
    return content.size() <= kMaxInsertedBytes && growth <= kMaxInsertedBytes;
  }

  Matcher matcher;
  std::string content;
  uint8_t growth = 1;  // The text grows by at most this factor.
};

// From here on a space stands for model::kSpaceMarker, so a typed marker becomes a space.
struct MarkerContractor {
  static void apply(Cells& cells, const RunOptions& options);
  void fields(auto& /*archive*/) {}
};

struct InsertedText {
  uint8_t bytes[kMaxInsertedBytes];
  size_t size;
};

struct MarkPieceStarts {
  ct::Word* cells;
  size_t size;
  uint32_t position_limit;
  InsertedText unless_present;  // Empty to mark them all.
  OTRO_DECLARE_KERNEL;
};

// Marks the first byte of each match, or removes it too, and removes the others.
struct MarkMatches {
  ct::Word* cells;
  const ct::Word* matches;
  size_t size;
  uint32_t kept_bits;
  OTRO_DECLARE_KERNEL;
};

struct MeasureMarked {
  const ct::Word* cells;
  size_t size;
  uint32_t marked_width;
  ct::Word* widths;
  OTRO_DECLARE_KERNEL;
};

// Writes `text` from each marked cell on, and if `width` is one more, the cell's own byte after it.
struct FillMarked {
  ct::Word* cells;
  size_t size;
  InsertedText text;
  size_t width;
  OTRO_DECLARE_KERNEL;
};

struct ContractMarkers {
  ct::Word* cells;
  size_t size;
  OTRO_DECLARE_KERNEL;
};

}  // namespace otro::text
