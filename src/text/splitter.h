#pragma once

#include "text/matcher.h"

namespace otro::text {

// The Split pre-tokenizer. The matches and the stretches between them are segments; the delimiters
// are the matches, or with `invert` the others.
struct Splitter {
  void apply(Cells& cells, const RunOptions& options) const;
  void fields(auto& archive) { archive(matcher, behavior, invert); }

  Matcher matcher;
  model::SplitBehavior behavior = model::SplitBehavior::kIsolated;
  bool invert = false;
};

struct CutSegments {
  ct::Word* cells;
  const ct::Word* matches;
  size_t size;
  uint32_t invert;
  uint32_t cut_rule;  // Bit 2 * (the earlier segment is a delimiter) + (the later one is).
  uint32_t remove_delimiters;
  OTRO_DECLARE_KERNEL;
};

}  // namespace otro::text
