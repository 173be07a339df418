#include "model/control_tokens.h"

#include <absl/container/flat_hash_set.h>

#include <algorithm>

#include "base/public_text.h"

namespace otro::model {
namespace {

constexpr std::string_view kHtmlElements =
    " a abbr article b blockquote body br button caption code dd div dl dt em footer form h1 h2 h3"
    " h4 h5 h6 head header hr html i iframe img input label li link meta nav ol option p pre s"
    " script section select small span strong style sub sup table tbody td tfoot th thead title tr"
    " u ul ";

bool is_ascii_letter(char32_t point) { return (point | 0x20) >= 'a' && (point | 0x20) <= 'z'; }

// ASCII's punctuation, and the blocks of symbols and of wide punctuation.
bool is_mark(char32_t point) {
  if (point < 0x7F) return point > ' ' && !is_ascii_letter(point) && (point < '0' || point > '9');
  return (point >= 0x2010 && point <= 0x303F && point != U'\u2581') ||
         (point >= 0xFF01 && point <= 0xFF65);
}

// "b" for <b> and </b>. Empty for what is no tag.
std::string_view tag_name(std::string_view token) {
  if (!token.starts_with('<') || !token.ends_with('>')) return {};
  token.remove_suffix(1);
  return token.substr(token.starts_with("</") ? 2 : 1);
}

}  // namespace

void mark_control_tokens(std::vector<AddedToken>& tokens) {
  // Beside a special <s>, </s> is no HTML.
  absl::flat_hash_set<std::string_view> special_tags;
  for (const AddedToken& token : tokens) {
    if (token.special) special_tags.insert(tag_name(token.content));
  }
  for (AddedToken& token : tokens) {
    const std::string_view name = tag_name(token.content);
    const bool is_html =
        kHtmlElements.contains(" " + std::string(name) + " ") && !special_tags.contains(name);
    const std::u32string points = to_code_points(token.content);
    token.control |=
        token.special || (!is_html && is_mark(points.front()) && is_mark(points.back()) &&
                          std::ranges::any_of(points, is_ascii_letter));
  }
}

}  // namespace otro::model
