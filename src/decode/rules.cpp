#include "decode/rules.h"

#include <absl/container/flat_hash_set.h>

#include "base/fail.h"
#include "base/public_text.h"
#include "model/spelling.h"

namespace otro::decode {
namespace {

char unreserved(char byte) {
  return static_cast<char>(std::min(static_cast<uint8_t>(byte), static_cast<uint8_t>(kIllFormed)));
}

std::string bytes_of_byte_level(std::string_view token) {
  std::string bytes = model::from_byte_level(token).value_or(std::string(token));
  for (char& byte : bytes) byte = unreserved(byte);
  return bytes;
}

// Applies decoders to every token. That is sound only until one of them joins tokens up.
class Reducer {
 public:
  explicit Reducer(Rules& rules) : rules_(rules) {}

  void operator()(const model::Replace& replace) {
    if (replace.pattern.is_regex) refuse("a Replace decoder with a regex");
    if (replace.content.size() > 4 * replace.pattern.text.size() || ++replacements_ > 4) {
      refuse("a Replace decoder that grows tokens this much");
    }
    for_each_token("Replace", [&](TokenBytes& token) {
      token.bytes = replace_all(token.bytes, replace.pattern.text, replace.content);
    });
  }

  void operator()(const model::Metaspace& metaspace) {
    has_first_token_rule_ = metaspace.prepend_scheme != model::PrependScheme::kNever;
    const std::string space(1, has_first_token_rule_ ? kSpaceUnlessFirst : ' ');
    for_each_token("Metaspace", [&](TokenBytes& token) {
      token.bytes = replace_all(token.bytes, metaspace.replacement, space);
    });
    is_final_ = has_first_token_rule_;
  }

  void operator()(const model::ByteLevel& /*byte_level*/) {
    for_each_token("ByteLevel",
                   [](TokenBytes& token) { token.bytes = bytes_of_byte_level(token.bytes); });
    is_final_ = is_fused_ = true;
  }

  void operator()(const model::ByteFallback& /*fallback*/) {
    for_each_token("ByteFallback", [](TokenBytes& token) {
      if (token.bytes.empty()) refuse("the ByteFallback decoder with an empty token");
      const auto byte = model::fallback_byte(token.bytes);
      if (byte) token.bytes = unreserved(static_cast<char>(*byte));
      token.is_fallback = byte.has_value();
    });
    is_final_ = true;
  }

  void operator()(const model::Fuse& /*fuse*/) { is_final_ = is_fused_ = true; }

  void operator()(const model::Strip& strip) {
    if (strip.start == 0 && strip.stop == 0) return;
    if (!is_fused_ || has_first_token_rule_ || rules_.stripped_byte || strip.content.size() != 1 ||
        strip.start != 1 || strip.stop != 0) {
      refuse("a Strip decoder, other than of one leading ASCII character after Fuse,");
    }
    rules_.stripped_byte = strip.content[0];
  }

 private:
  template <class Change>
  void for_each_token(std::string_view decoder, Change change) {
    if (is_final_) refuse("the ", decoder, " decoder this late in a Sequence");
    for (auto& token : rules_.tokens) {
      if (token) change(*token);
    }
  }

  Rules& rules_;
  int replacements_ = 0;
  bool is_final_ = false;
  bool is_fused_ = false;
  bool has_first_token_rule_ = false;
};

// In format 2.0 a byte-level model ignores the decoder. Added tokens outside it stay as they are.
void spell_byte_level(const model::Bpe& bpe, const TokenNames& names, Rules& rules) {
  for (size_t id = 0; id < names.size(); ++id) {
    const auto own = id < bpe.tokens.size() ? bpe.tokens[id] : std::nullopt;
    if (names[id]) rules.tokens[id]->bytes = own ? bytes_of_byte_level(*own) : *names[id];
  }
}

}  // namespace

Rules find_rules(const model::Spec& spec, const TokenNames& names) {
  absl::flat_hash_set<std::string_view> special;
  for (const model::AddedToken& token : spec.added_tokens) {
    if (token.special) special.insert(token.content);
  }
  Rules rules;
  rules.tokens.reserve(names.size());
  for (const auto& name : names) {
    auto& token = rules.tokens.emplace_back();
    if (!name) continue;
    token = TokenBytes{std::string(*name), special.contains(*name)};
    if (!spec.decoders) token->bytes.insert(0, 1, kSpaceUnlessFirst);
  }
  if (spec.is_format_2) {  // Format 1.0 knows a special token by its name, once that is normalized.
    for (const auto& token : spec.added_tokens) rules.tokens[token.id]->special = token.special;
  }
  if (spec.is_format_2 && model::is_byte_level(spec)) {
    spell_byte_level(spec.bpe, names, rules);
    return rules;
  }
  Reducer reducer(rules);
  for (const model::Decoder& decoder : spec.decoders.value_or(std::vector<model::Decoder>())) {
    std::visit(reducer, decoder);
  }
  return rules;
}

}  // namespace otro::decode
