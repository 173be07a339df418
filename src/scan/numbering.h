// The records of the last-token recurrence (docs/architecture.md).
//
// Every merged token is prefix + suffix. Tokens are numbered depth-first in the forest with edges
// from suffix to token. A token forms exactly when the last token before its suffix has a number
// from that of its prefix to `span` above it. That token ends in the same byte as the prefix, so
// numbers need only differ among the tokens with one last byte, and 16 bits are enough.
#pragma once

#include <cstdint>
#include <vector>

#include "model/vocabulary.h"

namespace otro::scan {

struct Record {
  uint16_t number = 0;  // From 1.
  uint16_t span = UINT16_MAX;
};

// By id.
std::vector<Record> number_tokens(const std::vector<model::Token>& tokens);

}  // namespace otro::scan
