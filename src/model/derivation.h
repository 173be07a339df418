#pragma once

#include "model/vocabulary.h"

namespace otro::model {

// Finds how each token comes about, by running the merge loop on its own text.
void derive_tokens(const Bpe& bpe, Vocabulary& vocabulary);

}  // namespace otro::model
