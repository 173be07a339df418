// A regex as a backtracking program over classes of characters that it cannot tell apart.
#pragma once

#include <bitset>

#include "text/regex/syntax.h"

namespace otro::text::regex {

struct Program {
  static constexpr size_t kMaxClasses = 127;
  static constexpr size_t kEndOfPiece = kMaxClasses;  // Counts as a class in a lookahead.

  struct Step {
    enum class Kind : uint8_t { kAccept, kConsume, kLookahead, kFork };
    Kind kind = Kind::kAccept;
    size_t next = 0;
    size_t otherwise = 0;  // A fork's second choice.
    size_t set = 0;        // In `class_sets`.
  };

  Program(const Node& root, bool space_is_marker);

  bool admits(const Step& step, size_t character_class) const {
    return class_sets[step.set][character_class];
  }

  std::vector<Step> steps;
  size_t start = 0;
  std::vector<std::bitset<kMaxClasses + 1>> class_sets;
  std::vector<uint32_t> class_of;  // By code point; those past the end have class 0.
  size_t classes = 0;
};

}  // namespace otro::text::regex
