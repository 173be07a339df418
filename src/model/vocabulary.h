// The model as the engines see it: each token as the bytes that the text stages would give for it.
#pragma once

#include <array>
#include <string>
#include <vector>

#include "model/spec.h"

namespace otro::model {

constexpr size_t kMaxTokenBytes = 128;
// The text stages put this in place of an atom that becomes the unknown token. UTF-8 never has it.
constexpr uint8_t kUnknownByte = 0xFF;

struct Token {
  enum class Origin : uint8_t {
    kNever,
    kAtom,        // One byte under ByteLevel, and else one character.
    kMerge,       // The merge loop makes it from `left` and `right`.
    kWholePiece,  // Only ignore_merges gives it.
  };

  std::string text;
  Origin origin = Origin::kNever;
  uint32_t left = 0;
  uint32_t right = 0;
  int32_t last_rank = -1;     // Of the merge of `left` and `right`.
  int32_t highest_rank = -1;  // Among all the merges that make it.
};

struct Vocabulary {
  explicit Vocabulary(const Spec& spec);

  // Whether some valid text has an atom with no token and no byte fallback.
  bool has_unknown_atoms() const;
  // The byte or code point of an atom.
  char32_t atom_key(const Token& atom) const;

  bool byte_level = false;
  // The text stages leave a space where `tokenizers` writes kSpaceMarker, so the text never grows.
  bool space_is_marker = false;
  bool byte_fallback = false;
  std::vector<Token> tokens;             // By id.
  std::array<uint32_t, 256> byte_ids{};  // For a byte that no atom covers.
};

}  // namespace otro::model
