#include <absl/container/flat_hash_map.h>

#include "base/public_text.h"
#include "decode/kernels.h"
#include "decode/speller_builder.h"

namespace otro::decode {
namespace {

struct Outline {
  std::string bytes;
  uint32_t facts = 0;
  size_t ill_formed_bytes = 0;
};

// The first of the bytes that UTF-8's rules treat like this one, which is not ASCII.
char first_of_its_kind(char byte) {
  constexpr std::string_view kFirsts = "\x80\x90\xA0\xC0\xC2\xE0\xE1\xED\xEE\xF0\xF1\xF4\xF5";
  return std::ranges::upper_bound(kFirsts, byte)[-1];
}

Outline outline_of(const TokenBytes& token, std::optional<uint8_t> stripped_byte) {
  Outline outline{"", kIsToken | (token.special ? kIsSpecial : 0)};
  bool in_run = false;
  for (std::string_view rest = token.bytes; !rest.empty();) {
    const bool is_space = rest[0] == kSpaceUnlessFirst;
    const size_t size = is_space ? 1 : first_character_size(rest);
    if (size == 0) {
      outline.bytes += first_of_its_kind(rest[0]);
      ++outline.ill_formed_bytes;
    } else if (!in_run) {
      const char stand_in = stripped_byte == 'x' ? 'y' : 'x';
      outline.bytes += stripped_byte == rest[0] ? rest[0] : stand_in;
    }
    if (is_space) outline.facts += 1 << kFirstTokenSpacesShift;
    in_run = size > 0;
    rest.remove_prefix(std::max<size_t>(size, 1));
  }
  return outline;
}

}  // namespace

Decoder::Decoder(const Rules& rules) : stripped_byte_(rules.stripped_byte) {
  constexpr uint32_t kUnknownOutline = 1;
  Speller::Builder texts;
  Speller::Builder outlines;
  std::vector<uint32_t> facts = {0, kIsUnknown};
  std::vector<uint32_t> flags;
  outlines.add_nothing();
  outlines.add_nothing();
  const auto add_unknown = [&] {
    texts.add("?", false, kUnknownOutline);  // It is never spelt, but needs a place.
    flags.push_back(kIsUnknown);
  };

  absl::flat_hash_map<std::string, uint32_t> seen;
  size_t longest = 0;
  for (const auto& token : rules.tokens) {
    if (!token) {
      add_unknown();
      continue;
    }
    const Outline outline = outline_of(*token, stripped_byte_);
    std::string key = outline.bytes + (token->is_fallback ? 'f' : 't');
    key.append(reinterpret_cast<const char*>(&outline.facts), sizeof outline.facts);
    const auto [entry, is_new] = seen.try_emplace(std::move(key), facts.size());
    if (is_new) {
      const size_t size = outlines.add(outline.bytes, token->is_fallback);
      facts.push_back(outline.facts | size << kOutlineSizeShift);
    }
    texts.add(token->bytes, token->is_fallback, entry->second);
    flags.push_back(outline.facts & (kIsToken | kIsSpecial));
    has_fallback_ |= token->is_fallback;
    longest = std::max(longest, token->bytes.size() + 2 * outline.ill_formed_bytes);
  }
  add_unknown();
  texts.add_nothing();

  texts_ = texts.finish();
  outline_of_ = lookup::SparseMap(texts.take_group_of_place());
  outlines_ = outlines.finish();
  facts_ = ct::Table(facts);
  flags_ = lookup::SparseMap(std::move(flags));
  frame_size_ = static_cast<uint32_t>(round_up(longest + StreamState::kHeldBytes, 4));
}

}  // namespace otro::decode
