// Where added tokens overlap, the releases of `tokenizers` differ. The kernels follow 0.23.
#pragma once

#include <span>

#include "model/spec.h"
#include "text/character_set.h"

namespace otro::text {

// Release 0.23 loses a token, or panics, where rstrip has swallowed one that has lstrip. Release 1
// drops every token that starts in what rstrip takes.
void refuse_swallowed_tokens(std::span<const model::AddedToken> tokens, const CharacterSet& space,
                             bool is_format_2);

// Release 1 looks for tokens inside a match that single_word turned down.
void refuse_tokens_inside_single_words(std::span<const model::AddedToken> tokens,
                                       const CharacterSet& word);

}  // namespace otro::text
