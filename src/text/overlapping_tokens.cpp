#include "text/overlapping_tokens.h"

#include <algorithm>
#include <set>

#include "base/fail.h"
#include "base/public_text.h"

namespace otro::text {
namespace {

using model::AddedToken;
using Contents = std::set<std::string_view>;

// Whether one of them can start where `rest` does, whatever follows it.
bool can_start_at(const Contents& contents, std::string_view rest) {
  const auto longer = contents.lower_bound(rest);
  if (longer != contents.end() && longer->starts_with(rest)) return true;
  while (!rest.empty() && !contents.contains(rest)) rest.remove_suffix(1);
  return !rest.empty();
}

}  // namespace

void refuse_swallowed_tokens(std::span<const AddedToken> tokens, const CharacterSet& space,
                             bool is_format_2) {
  if (std::ranges::none_of(tokens, &AddedToken::rstrip)) return;
  const auto is_space = [&](char32_t point) { return space.contains(point); };
  for (const AddedToken& token : tokens) {
    const std::u32string points = to_code_points(token.content);
    if (token.lstrip && std::ranges::all_of(points, is_space)) {
      refuse("lstrip on an added token of whitespace, beside tokens with rstrip,");
    }
    if (is_format_2 && is_space(points.front())) {
      refuse(
          "in format 2.0, an added token that starts with whitespace, beside tokens with rstrip,");
    }
  }
}

void refuse_tokens_inside_single_words(std::span<const AddedToken> tokens,
                                       const CharacterSet& word) {
  Contents anywhere;
  Contents inside_words;
  for (const AddedToken& token : tokens) {
    anywhere.insert(token.content);
    if (!token.single_word || token.special) inside_words.insert(token.content);
  }
  for (const AddedToken& token : tokens) {
    if (!token.single_word) continue;
    std::string_view rest = token.content;
    for (const char32_t point : to_code_points(token.content)) {
      rest.remove_prefix(first_character_size(rest));
      if (!rest.empty() && can_start_at(word.contains(point) ? inside_words : anywhere, rest)) {
        refuse("in format 2.0, single_word on ", in_quotes(token.content),
               ", inside which an added token can start,");
      }
    }
  }
}

}  // namespace otro::text
