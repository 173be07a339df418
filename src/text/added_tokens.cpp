#include "text/added_tokens.h"

#include <absl/container/flat_hash_set.h>

#include "base/fail.h"
#include "ct/hops.h"
#include "text/cells.h"
#include "text/character_set.h"
#include "text/overlapping_tokens.h"
#include "text/utf8.h"

namespace otro::text {
namespace {

using model::AddedToken;

uint32_t value_of(const AddedToken& token) {
  return token.id | (token.special ? AddedTokens::kSpecial : 0) |
         (token.control ? AddedTokens::kControl : 0) |
         (token.single_word ? AddedTokens::kSingleWord : 0) |
         (token.lstrip ? AddedTokens::kStripsLeft : 0) |
         (token.rstrip ? AddedTokens::kStripsRight : 0);
}

lookup::PhraseTables reversed_tables(std::span<const AddedToken> tokens) {
  std::vector<std::string> texts;
  texts.reserve(tokens.size());  // The phrases point into these.
  std::vector<lookup::Phrase> phrases;
  absl::flat_hash_set<std::string_view> seen;
  for (const AddedToken& token : tokens) {
    if (token.content.size() > lookup::kMaxPhraseBytes) {
      refuse("an added token of over ", lookup::kMaxPhraseBytes, " bytes");
    }
    if (token.content.empty() || !seen.insert(token.content).second) {
      refuse("an added token that normalizes to nothing, or like another,");
    }
    texts.emplace_back(token.content.rbegin(), token.content.rend());
    phrases.push_back({texts.back(), value_of(token)});
  }
  return lookup::PhraseTables(phrases);
}

}  // namespace

AddedTokens::AddedTokens(std::span<const AddedToken> tokens, bool space_is_marker, bool is_format_2)
    : reversed_(reversed_tables(tokens)),
      has_control_tokens_(std::ranges::any_of(tokens, &AddedToken::control)) {
  const auto set_named = [&](std::string_view name) {
    const CharacterSet set = CharacterSet::named(name);
    return space_is_marker ? set.with_space_as_marker() : set;
  };
  std::vector<uint32_t> kinds;
  if (std::ranges::any_of(tokens, &AddedToken::lstrip) ||
      std::ranges::any_of(tokens, &AddedToken::rstrip)) {
    refuse_swallowed_tokens(tokens, set_named("token space"), is_format_2);
    set_named("token space").mark(kinds, kSpace);
  }
  if (std::ranges::any_of(tokens, &AddedToken::single_word)) {
    if (is_format_2) refuse_tokens_inside_single_words(tokens, set_named("token word"));
    set_named("token word").mark(kinds, kWord);
  }
  if (!kinds.empty()) kinds_.emplace(std::move(kinds));
}

void AddedTokens::apply(Cells& cells, const RunOptions& options) const {
  lookup::LongestMatches matches(reversed_, to_reversed_piece_text(cells), options.threads);
  ct::Words kinds = kinds_ ? decode_utf8(cells) : ct::Words(cells.size());
  if (kinds_) kinds_->look_up(kinds.data(), kinds.size(), kinds.data(), options.threads);
  if (options.untrusted != nullptr)
    ct::run(NoteUntrusted{options.untrusted, cells.size(), kinds.data()});
  // The leftmost match wins. A token that is later turned down still uses up its span.
  ct::run(ct::KeepHops{matches.view().planes[lookup::LongestMatches::kLength], cells.size()});
  ct::run(TakeAddedTokens{cells.data(), cells.size(), matches.view(), kinds.data(),
                          options.split_special});
  cut_at_gaps(cells);
}

}  // namespace otro::text
