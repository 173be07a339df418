// Reduces a chain of decoders to the bytes of each token and a few rules for the whole text.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "model/spec.h"

namespace otro::decode {

// UTF-8 has none of these bytes, so they are free to carry meaning.
constexpr char kSpaceUnlessFirst = '\xFF';  // A space, but nothing in the first token.
constexpr char kPadding = '\xFE';
constexpr char kAfterFallback = '\xFD';  // Follows the byte of a token such as <0x0A>.
constexpr char kIllFormed = '\xFC';      // Stands for itself and the three above.

struct TokenBytes {
  std::string bytes;
  bool special = false;
  bool is_fallback = false;
};

struct Rules {
  std::vector<std::optional<TokenBytes>> tokens;  // By id.
  std::optional<uint8_t> stripped_byte;           // Dropped once from the start of the text.
};

using TokenNames = std::vector<std::optional<std::string_view>>;

Rules find_rules(const model::Spec& spec, const TokenNames& names);

}  // namespace otro::decode
