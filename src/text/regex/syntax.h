// The part of Oniguruma's and fancy-regex's syntax that tokenizers use. The rest is refused by
// name.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "model/spec.h"
#include "text/character_set.h"

namespace otro::text::regex {

struct Node {
  enum class Kind : uint8_t { kCharacter, kLookahead, kSequence, kChoice, kRepeat };
  static constexpr size_t kUnbounded = SIZE_MAX;

  static Node character(CharacterSet set) {
    return {.kind = Kind::kCharacter, .set = std::move(set)};
  }
  static Node lookahead(CharacterSet set, bool or_end) {
    return {.kind = Kind::kLookahead, .set = std::move(set), .or_end = or_end};
  }
  static Node group(Kind kind, std::vector<Node> children) {
    return {.kind = kind, .children = std::move(children)};
  }

  bool can_match_nothing() const;

  Kind kind = Kind::kSequence;
  CharacterSet set = {};
  bool or_end = false;  // A lookahead also holds at the end of the piece.
  std::vector<Node> children = {};
  size_t min = 0;
  size_t max = 0;
  bool lazy = false;
};

Node parse(std::string_view pattern, model::RegexSyntax syntax = model::RegexSyntax::kOniguruma);
Node literal(std::string_view text);

}  // namespace otro::text::regex
