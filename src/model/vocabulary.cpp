#include "model/vocabulary.h"

#include <algorithm>
#include <bitset>

#include "base/fail.h"
#include "base/public_text.h"
#include "model/derivation.h"
#include "model/spelling.h"

namespace otro::model {
namespace {

using ByteSet = std::bitset<256>;

bool covers_utf8(const ByteSet& bytes) {
  for (size_t byte = 0; byte <= 0xF4; ++byte) {
    if (!bytes[byte] && byte != 0xC0 && byte != 0xC1) return false;
  }
  return true;
}

ByteSet single_byte_atoms(const std::vector<Token>& tokens) {
  ByteSet bytes;
  for (const Token& token : tokens) {
    if (token.text.size() == 1) bytes.set(static_cast<uint8_t>(token.text[0]));
  }
  return bytes;
}

// True if every space becomes the marker, and no later step brings spaces back.
bool marks_every_space(const Spec& spec) {
  bool marks = false;
  for (const Normalizer& step : spec.normalizers) {
    const auto* prepend = std::get_if<Prepend>(&step);
    const auto* replace = std::get_if<Replace>(&step);
    if (marks && prepend != nullptr && prepend->text.contains(' ')) return false;
    if (replace == nullptr) continue;
    if (marks && replace->content.contains(' ')) return false;
    marks |= replace->pattern.text == " " && replace->content == kSpaceMarker;
  }
  for (const PreTokenizer& step : spec.pre_tokenizers) {
    if (std::holds_alternative<PrefixSpace>(step)) return false;
    const auto* metaspace = std::get_if<Metaspace>(&step);
    if (metaspace == nullptr) continue;
    if (metaspace->replacement != kSpaceMarker) return false;
    marks = true;
  }
  return marks && std::ranges::find(spec.bpe.tokens, kSpaceMarker) != spec.bpe.tokens.end();
}

// Empty if no text can hold the token.
std::string text_of(std::string_view token, const Vocabulary& vocabulary) {
  if (vocabulary.byte_level) {
    std::string bytes = from_byte_level(token).value_or("");
    return !bytes.contains(static_cast<char>(kUnknownByte)) ? bytes : "";
  }
  if (!vocabulary.space_is_marker) return std::string(token);
  return !token.contains(' ') ? replace_all(token, kSpaceMarker, " ") : "";
}

// Returns whether there are any.
bool find_fallback_ids(const Bpe& bpe, Vocabulary& vocabulary) {
  ByteSet found;
  for (uint32_t id = 0; id < bpe.tokens.size(); ++id) {
    const std::string_view token = bpe.tokens[id].value_or("");
    const auto byte = fallback_byte(token);
    if (!byte || token.find_first_of("+abcdef") != std::string_view::npos) continue;
    vocabulary.byte_ids[*byte] = id;
    found.set(*byte);
  }
  const ByteSet atoms = single_byte_atoms(vocabulary.tokens);
  if (found.any() && !covers_utf8(vocabulary.byte_level ? atoms : atoms | found)) {
    refuse("byte_fallback with only some of the bytes");
  }
  return found.any();
}

void check_stand_ins_never_merge(const Bpe& bpe, const Vocabulary& vocabulary) {
  std::vector<bool> stands_in(bpe.tokens.size());
  for (uint32_t id = 0; id < bpe.tokens.size() && vocabulary.byte_fallback; ++id) {
    stands_in[id] = fallback_byte(bpe.tokens[id].value_or("")).has_value();
  }
  if (vocabulary.has_unknown_atoms() && bpe.unknown_id != kNoId) stands_in[bpe.unknown_id] = true;
  for (const Merge& merge : bpe.merges) {
    if (stands_in[merge.left] || stands_in[merge.right]) {
      refuse("a merge of a fallback byte or of the unknown token");
    }
  }
}

}  // namespace

Vocabulary::Vocabulary(const Spec& spec)
    : byte_level(is_byte_level(spec)),
      space_is_marker(!byte_level && marks_every_space(spec)),
      tokens(spec.bpe.tokens.size()) {
  const Bpe& bpe = spec.bpe;
  for (size_t id = 0; id < tokens.size(); ++id) {
    tokens[id].text = text_of(bpe.tokens[id].value_or(""), *this);
  }
  byte_fallback = bpe.byte_fallback && find_fallback_ids(bpe, *this);
  if (bpe.unknown_id != kNoId) byte_ids[kUnknownByte] = bpe.unknown_id;
  check_stand_ins_never_merge(bpe, *this);
  derive_tokens(bpe, *this);

  const auto origin = Token::Origin::kWholePiece;
  if (has_unknown_atoms() && std::ranges::find(tokens, origin, &Token::origin) != tokens.end()) {
    refuse("ignore_merges with an alphabet that has gaps");
  }
}

bool Vocabulary::has_unknown_atoms() const {
  return byte_level ? !covers_utf8(single_byte_atoms(tokens)) : !byte_fallback;
}

char32_t Vocabulary::atom_key(const Token& atom) const {
  return byte_level ? static_cast<uint8_t>(atom.text[0]) : to_code_points(atom.text)[0];
}

}  // namespace otro::model
