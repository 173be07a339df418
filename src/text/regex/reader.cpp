#include "text/regex/reader.h"

#include <cctype>
#include <charconv>

#include "base/fail.h"
#include "base/public_text.h"

namespace otro::text::regex {

bool Reader::next_is_one_of(std::string_view characters) const {
  return !rest_.empty() && characters.contains(rest_[0]);
}

bool Reader::skip(std::string_view expected) {
  const bool found = rest_.starts_with(expected);
  if (found) rest_.remove_prefix(expected.size());
  return found;
}

void Reader::expect(std::string_view expected) {
  if (!skip(expected)) refuse_here(join("syntax that lacks a ", in_quotes(expected)));
}

std::optional<size_t> Reader::number(int base, size_t max_digits) {
  const std::string_view digits = rest_.substr(0, max_digits);
  size_t value = 0;
  const char* end = std::from_chars(digits.data(), digits.data() + digits.size(), value, base).ptr;
  if (end == digits.data()) return std::nullopt;
  rest_.remove_prefix(static_cast<size_t>(end - digits.data()));
  return value;
}

void Reader::refuse_here(std::string_view feature) const {
  size_t size = std::min<size_t>(rest_.size(), 12);
  while (size < rest_.size() && is_continuation_byte(rest_[size])) ++size;
  refuse("regex ", feature, " (at ", in_quotes(rest_.substr(0, size)), ")");
}

char32_t Reader::any_character() {
  const size_t size = rest_.empty() ? 0 : first_character_size(rest_);
  if (size == 0) refuse_here("syntax that ends early");
  const char32_t point = to_code_points(rest_.substr(0, size))[0];
  rest_.remove_prefix(size);
  return point;
}

char32_t Reader::literal() {
  const Reader start = *this;
  if (!skip("\\")) return any_character();
  const auto code_below = [&](size_t limit, size_t digits) {
    const size_t before = rest_.size();
    const size_t value = number(16, digits).value_or(limit);
    if (value >= limit || (digits == 4 && before - rest_.size() != 4)) start.refuse_here("escape");
    return static_cast<char32_t>(value);
  };
  if (skip("u")) return code_below(0xD800, 4);
  if (skip("x{")) {
    const char32_t point = code_below(kCodePointLimit, 8);
    expect("}");
    return point;
  }
  if (skip("x")) return code_below(0x80, 2);  // Larger ones are raw bytes.
  if (is_fancy() && next_is_one_of("<>")) start.refuse_here("word boundary");
  const char32_t point = any_character();
  if (const size_t at = std::u32string_view(U"nrtfv").find(point); at != std::string_view::npos) {
    return U"\n\r\t\f\v"[at];
  }
  if (point < 0x80 && std::isalnum(static_cast<int>(point)) != 0) start.refuse_here("escape");
  return point;
}

std::optional<CharacterSet> Reader::named_set(bool in_class) {
  if (rest_.size() < 2 || rest_[0] != '\\') return std::nullopt;
  bool negated = rest_[1] >= 'A' && rest_[1] <= 'Z';
  std::string_view name;
  if (skip("\\s") || skip("\\S")) {
    name = "regex space";
  } else if (skip("\\d") || skip("\\D")) {
    name = "Nd";
  } else if (skip("\\w") || skip("\\W")) {
    name = in_class ? "regex word in class" : "regex word";
    if (is_fancy()) name = "token word";
  } else if (skip("\\p{") || skip("\\P{")) {
    negated ^= skip("^");
    name = rest_.substr(0, rest_.find_first_of("} "));
    skip(name);
    expect("}");
    if (name == "numeric") refuse_here("property");
  } else {
    return std::nullopt;
  }
  return negated ? ~CharacterSet::named(name) : CharacterSet::named(name);
}

void Reader::refuse_set_operator() const {
  if (syntax_ == model::RegexSyntax::kOniguruma) return;
  if (rest_.starts_with("--") || rest_.starts_with("~~")) refuse_here("operator in a class");
}

CharacterSet Reader::bracketed(bool ignore_case) {
  const bool negated = skip("^");
  CharacterSet set;
  do {
    if (next_is_one_of("[]") || rest_.starts_with("&&")) refuse_here("nested or empty class");
    refuse_set_operator();
    if (const auto named = named_set(true)) {
      if (rest_.starts_with('-') && !rest_.starts_with("-]")) refuse_here("range");
      set = set | *named;
      continue;
    }
    const char32_t first = literal();
    refuse_set_operator();
    const bool is_range = !rest_.starts_with("-]") && skip("-");
    if (is_range && (next_is_one_of("[") || rest_.starts_with("&&"))) refuse_here("range");
    const char32_t last = is_range ? literal() : first;
    if (last < first) refuse_here("range that runs backwards");
    set = set | CharacterSet::of(first, last);
  } while (!skip("]"));
  if (ignore_case) set = in_both_cases(set);
  return negated ? ~set : set;
}

CharacterSet Reader::in_both_cases(const CharacterSet& set) const {
  if (set.bounds.back() > 0x80) refuse_here("case folding beyond ASCII");
  CharacterSet folded = set;
  for (char32_t lower = 'a'; lower <= 'z'; ++lower) {
    const char32_t upper = lower - 'a' + 'A';
    if (!set.contains(lower) && !set.contains(upper)) continue;
    folded = folded | CharacterSet::of(lower) | CharacterSet::of(upper);
    if (lower == 's') folded = folded | CharacterSet::of(U'\u017F');  // Long s.
    if (lower == 'k') folded = folded | CharacterSet::of(U'\u212A');  // Kelvin sign.
  }
  return folded;
}

CharacterSet Reader::character_set(bool ignore_case) {
  if (skip(".")) return ~CharacterSet::of('\n');
  if (skip("[")) return bracketed(ignore_case);
  const auto named = named_set(false);
  const CharacterSet set = named ? *named : CharacterSet::of(literal());
  return ignore_case ? in_both_cases(set) : set;
}

}  // namespace otro::text::regex
