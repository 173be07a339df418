#include "scan/numbering.h"

#include <algorithm>
#include <array>
#include <numeric>
#include <span>

#include "base/fail.h"

namespace otro::scan {
namespace {

using model::Token;

class Forest {
 public:
  explicit Forest(const std::vector<Token>& tokens)
      : records(tokens.size()),
        tokens_(tokens),
        first_child_(tokens.size() + 1),
        last_(tokens.size()) {
    for (const Token& token : tokens) {
      if (token.origin == Token::Origin::kMerge) ++first_child_[token.right];
    }
    std::partial_sum(first_child_.begin(), first_child_.end(), first_child_.begin());
    children_.resize(first_child_.back());
    for (uint32_t id = 0; id < tokens.size(); ++id) {
      if (tokens[id].origin != Token::Origin::kMerge) continue;
      children_[--first_child_[tokens[id].right]] = {claim_on_suffix(tokens[id]), id};
    }
    for (uint32_t id = 0; id < tokens.size(); ++id) {
      std::ranges::sort(children_of(id), [](Child a, Child b) {
        return a.claim != b.claim ? a.claim > b.claim : a.id < b.id;
      });
    }
  }

  void number_tree(uint32_t root) {
    number_from(root, used_[static_cast<uint8_t>(tokens_[root].text.back())]);
  }

  // The span ends at the first rival that takes the prefix, as its own suffix, before this token
  // can.
  void find_span(uint32_t id) {
    const uint32_t prefix = tokens_[id].left;
    const int32_t claim = claim_on_prefix(tokens_[id]);
    const auto rivals = children_of(prefix);
    const auto winner = std::ranges::lower_bound(rivals, claim, std::greater(), &Child::claim);
    const int last = winner == rivals.end() ? last_[prefix] : records[winner->id].number - 1;
    records[id].span = static_cast<uint16_t>(last - records[prefix].number);
  }

  std::vector<Record> records;

 private:
  struct Child {
    int32_t claim;
    uint32_t id;
  };

  void number_from(uint32_t id, uint16_t& used) {
    if (used == UINT16_MAX) fail("the vocabulary has too many tokens that end in one byte");
    records[id].number = ++used;
    for (const Child& child : children_of(id)) number_from(child.id, used);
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

  // The latest claim first.
  std::span<Child> children_of(uint32_t id) {
    return std::span(children_).subspan(first_child_[id], first_child_[id + 1] - first_child_[id]);
  }

  const std::vector<Token>& tokens_;
  std::vector<Child> children_;
  std::vector<uint32_t> first_child_;
  std::vector<uint16_t> last_;  // The highest number in each subtree.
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
