#include "scan/numbering.h"

#include <algorithm>
#include <array>

#include "base/buckets.h"
#include "base/fail.h"

namespace otro::scan {
namespace {

using model::Token;

// The tokens with no parent go to a spare bucket at the end.
Buckets by_parent(const std::vector<Token>& tokens) {
  std::vector<uint32_t> parents(tokens.size());
  std::ranges::transform(tokens, parents.begin(), [&](const Token& token) {
    return token.origin == Token::Origin::kMerge ? token.right : tokens.size();
  });
  return {parents, tokens.size() + 1};
}

class Forest {
 public:
  explicit Forest(const std::vector<Token>& tokens)
      : records(tokens.size()),
        tokens_(tokens),
        children_(by_parent(tokens)),
        claims_(tokens.size()),
        last_(tokens.size()) {
    std::ranges::transform(tokens, claims_.begin(),
                           [this](const Token& token) { return claim_on_suffix(token); });
    children_.sort_each([this](uint32_t a, uint32_t b) {
      return claims_[a] != claims_[b] ? claims_[a] > claims_[b] : a < b;
    });
  }

  void number_tree(uint32_t root) {
    number_from(root, used_[static_cast<uint8_t>(tokens_[root].text.back())]);
  }

  // The span ends at the first rival that takes the prefix, as its own suffix, before this token
  // can.
  void find_span(uint32_t id) {
    const uint32_t prefix = tokens_[id].left;
    const int32_t claim = claim_on_prefix(tokens_[id]);
    const auto rivals = children_.keys_of(prefix);
    const auto winner = std::ranges::lower_bound(rivals, claim, std::greater(),
                                                 [this](uint32_t rival) { return claims_[rival]; });
    const int last = winner == rivals.end() ? last_[prefix] : records[*winner].number - 1;
    records[id].span = static_cast<uint16_t>(last - records[prefix].number);
  }

  std::vector<Record> records;

 private:
  void number_from(uint32_t id, uint16_t& used) {
    if (used == UINT16_MAX) fail("the vocabulary has too many tokens that end in one byte");
    records[id].number = ++used;
    for (const uint32_t child : children_.keys_of(id)) number_from(child, used);
    last_[id] = used;
  }

  // The rank at which a token takes one half, seen from the moment that half is complete. It may
  // have to wait for the other half; on equal ranks the left one is ready first.
  int32_t claim_on_suffix(const Token& token) const {
    const int32_t other = tokens_[token.left].highest_rank;
    return std::max(token.last_rank, other > tokens_[token.right].highest_rank ? other : -1);
  }
  int32_t claim_on_prefix(const Token& token) const {
    const int32_t other = tokens_[token.right].highest_rank;
    return std::max(token.last_rank, other >= tokens_[token.left].highest_rank ? other : -1);
  }

  const std::vector<Token>& tokens_;
  Buckets children_;             // The latest claim first.
  std::vector<int32_t> claims_;  // Each token's, on its suffix.
  std::vector<uint16_t> last_;   // The highest number in each subtree.
  std::array<uint16_t, 256> used_{};
};

}  // namespace

std::vector<Record> number_tokens(const std::vector<Token>& tokens) {
  Forest forest(tokens);
  const auto for_each = [&](Token::Origin origin, void (Forest::*step)(uint32_t)) {
    for (uint32_t id = 0; id < tokens.size(); ++id) {
      if (tokens[id].origin == origin) (forest.*step)(id);
    }
  };
  for_each(Token::Origin::kAtom, &Forest::number_tree);
  for_each(Token::Origin::kWholePiece, &Forest::number_tree);  // Last, because the highest wins.
  for_each(Token::Origin::kMerge, &Forest::find_span);
  return std::move(forest.records);
}

}  // namespace otro::scan
