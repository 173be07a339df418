#include "text/regex/syntax.h"

#include <algorithm>

#include "base/fail.h"
#include "base/public_text.h"
#include "text/regex/reader.h"

namespace otro::text::regex {
namespace {

using Kind = Node::Kind;

constexpr size_t kMaxPatternBytes = 8192;
constexpr int kMaxDepth = 32;

// Ignoring case, Oniguruma lets ss, st, ff, fi and fl match one character, such as U+00DF.
bool may_form_ligature(const Node& first, const Node& second) {
  const auto pair_is = [&](char32_t a, std::u32string_view followers) {
    return first.set.contains(a) &&
           std::ranges::any_of(followers, [&](char32_t b) { return second.set.contains(b); });
  };
  return pair_is('s', U"st") || pair_is('f', U"fil");
}

// X++ is X+ with no X after it. X?+ is X, or else no X ahead.
Node possessive(Node repeat) {
  const Node body = repeat.children[0];
  const Node none_ahead = Node::lookahead(~body.set, true);
  if (repeat.max == 1) return Node::group(Kind::kChoice, {body, none_ahead});
  return Node::group(Kind::kSequence, {std::move(repeat), none_ahead});
}

class Parser {
 public:
  Parser(std::string_view pattern, model::RegexSyntax syntax) : reader_(pattern, syntax) {}

  Node whole() {
    Node node = choice({});
    if (!reader_.rest().empty()) reader_.refuse_here("unmatched parenthesis");
    return node;
  }

 private:
  struct Context {
    int depth = 0;
    bool ignore_case = false;
  };

  static Node joined(Kind kind, std::vector<Node> parts) {
    return parts.size() == 1 ? std::move(parts[0]) : Node::group(kind, std::move(parts));
  }

  Node choice(Context context) {
    std::vector<Node> options;
    do {
      options.push_back(sequence(context));
    } while (reader_.skip("|"));
    return joined(Kind::kChoice, std::move(options));
  }

  Node sequence(Context context) {
    std::vector<Node> parts;
    while (!reader_.rest().empty() && !reader_.next_is_one_of("|)")) {
      Node part = atom(context);
      if (context.ignore_case && !parts.empty() && may_form_ligature(parts.back(), part)) {
        reader_.refuse_here("case folding of letters that form a ligature");
      }
      parts.push_back(quantified(std::move(part)));
    }
    return joined(Kind::kSequence, std::move(parts));
  }

  Node atom(Context context) {
    if (reader_.next_is_one_of("^")) reader_.refuse_here("anchor");
    if (reader_.next_is_one_of("?*+{")) reader_.refuse_here("quantifier");
    if (!reader_.is_fancy() && reader_.skip("$"))
      return Node::lookahead(CharacterSet::of('\n'), true);
    if (reader_.skip("$") || reader_.skip("\\z")) return Node::lookahead({}, true);
    if (reader_.next_is_one_of("(")) return group(context);
    return Node::character(reader_.character_set(context.ignore_case));
  }

  Node group(Context context) {
    const Reader start = reader_;
    if (++context.depth > kMaxDepth) start.refuse_here("nesting this deep");
    if (start.rest().starts_with("(?<=") || start.rest().starts_with("(?<!")) {
      start.refuse_here("lookbehind");
    }
    const bool is_negative = reader_.skip("(?!");
    const bool is_lookahead = is_negative || reader_.skip("(?=");
    if (!is_lookahead) {
      const bool ignores_case = reader_.skip("(?i:");
      context.ignore_case |= ignores_case;
      if (!ignores_case && !reader_.skip("(?:")) reader_.expect("(");
      if (reader_.next_is_one_of("?")) start.refuse_here("group");
    }
    Node body = choice(context);
    reader_.expect(")");
    if (!is_lookahead) return body;
    if (body.kind != Kind::kCharacter) start.refuse_here("lookahead past one character");
    return Node::lookahead(is_negative ? ~body.set : body.set, is_negative);
  }

  Node quantified(Node body) {
    if (!reader_.next_is_one_of("?*+{")) return body;
    if (body.can_match_nothing()) reader_.refuse_here("repetition of what can be empty");
    const bool is_one_character = body.kind == Kind::kCharacter;
    Node repeat = Node::group(Kind::kRepeat, {});
    repeat.children.push_back(std::move(body));
    if (reader_.skip("{")) return counted(std::move(repeat));
    repeat.min = reader_.next_is_one_of("+") ? 1 : 0;
    repeat.max = reader_.next_is_one_of("?") ? 1 : Node::kUnbounded;
    reader_.skip(reader_.rest().substr(0, 1));
    if (is_one_character && reader_.skip("+")) return possessive(std::move(repeat));
    repeat.lazy = reader_.skip("?");
    return repeat;
  }

  Node counted(Node repeat) {
    const auto min = reader_.number(10, 3);
    const bool is_range = reader_.skip(",");
    const auto max = is_range ? reader_.number(10, 3) : min;
    repeat.min = min.value_or(0);
    repeat.max = max.value_or(Node::kUnbounded);
    if ((!min && !max) || repeat.max < repeat.min) reader_.refuse_here("quantifier");
    reader_.expect("}");
    repeat.lazy = is_range && reader_.skip("?");
    return repeat;
  }

  Reader reader_;
};

}  // namespace

bool Node::can_match_nothing() const {
  if (kind == Kind::kCharacter) return false;
  if (kind == Kind::kRepeat) return min == 0;
  if (kind == Kind::kChoice) return std::ranges::any_of(children, &Node::can_match_nothing);
  return std::ranges::all_of(children, &Node::can_match_nothing);
}

Node parse(std::string_view pattern, model::RegexSyntax syntax) {
  if (pattern.size() > kMaxPatternBytes) refuse("a regex of over ", kMaxPatternBytes, " bytes");
  Node node = Parser(pattern, syntax).whole();
  if (node.can_match_nothing()) refuse("a regex that can match the empty string");
  return node;
}

Node literal(std::string_view text) {
  if (text.size() > kMaxPatternBytes) refuse("a pattern of over ", kMaxPatternBytes, " bytes");
  Node node;
  for (const char32_t point : to_code_points(text)) {
    node.children.push_back(Node::character(CharacterSet::of(point)));
  }
  return node;
}

}  // namespace otro::text::regex
