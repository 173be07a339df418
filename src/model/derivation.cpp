#include "model/derivation.h"

#include <absl/container/flat_hash_map.h>

#include <algorithm>

#include "base/fail.h"
#include "base/numbers.h"
#include "base/public_text.h"

namespace otro::model {
namespace {

constexpr int32_t kNoRank = INT32_MAX;
// The loop below is quadratic, so tokens past this are refused without asking if they can form.
constexpr size_t kMaxExaminedBytes = 4096;

class Deriver {
 public:
  Deriver(const Bpe& bpe, Vocabulary& vocabulary) : bpe_(bpe), vocabulary_(vocabulary) {
    outcomes_.reserve(bpe.merges.size());
    int32_t rank = 0;
    for (const auto& [left, right, id] : bpe.merges) outcomes_[key(left, right)] = {rank++, id};
    for (uint32_t id = 0; id < vocabulary.tokens.size(); ++id) {
      Token& token = vocabulary.tokens[id];
      if (token.text.empty() || atom_size(token.text) != token.text.size()) continue;
      token.origin = Token::Origin::kAtom;
      atom_ids_[packed(token.text)] = id;
    }
  }

  void derive(Token& token) {
    if (token.text.empty() || token.origin == Token::Origin::kAtom) return;
    if (token.text.size() > kMaxExaminedBytes)
      refuse("a token of over ", kMaxExaminedBytes, " bytes");
    if (split_into_atoms(token.text) && merge_to_one(token)) {
      token.origin = Token::Origin::kMerge;
    } else if (bpe_.ignore_merges) {
      token.origin = Token::Origin::kWholePiece;
    }
    if (token.origin != Token::Origin::kNever && token.text.size() > kMaxTokenBytes) {
      refuse("a merged token of over ", kMaxTokenBytes, " bytes");
    }
  }

 private:
  struct Outcome {
    int32_t rank;
    uint32_t id;
  };

  static uint64_t key(uint32_t left, uint32_t right) { return uint64_t{left} << 32 | right; }

  static uint32_t packed(std::string_view atom) {
    uint32_t bytes = 0;
    for (const char byte : atom) bytes = bytes << 8 | static_cast<uint8_t>(byte);
    return bytes;
  }

  size_t atom_size(std::string_view text) const {
    size_t size = 1;
    while (!vocabulary_.byte_level && size < text.size() && is_continuation_byte(text[size]))
      ++size;
    return size;
  }

  bool split_into_atoms(std::string_view text) {
    parts_.clear();
    for (size_t size = 0; !text.empty(); text.remove_prefix(size)) {
      size = atom_size(text);
      const auto atom = atom_ids_.find(packed(text.substr(0, size)));
      if (atom == atom_ids_.end()) return false;
      parts_.push_back(atom->second);
    }
    return true;
  }

  Outcome outcome_at(size_t i) const {
    const auto found = outcomes_.find(key(parts_[i], parts_[i + 1]));
    return found == outcomes_.end() ? Outcome{kNoRank, 0} : found->second;
  }

  bool merge_to_one(Token& token) {
    pairs_.resize(parts_.size() - 1);
    for (size_t i = 0; i < pairs_.size(); ++i) pairs_[i] = outcome_at(i);
    while (!pairs_.empty()) {
      const auto lowest = std::ranges::min_element(pairs_, {}, &Outcome::rank);
      if (lowest->rank == kNoRank) return false;
      const auto i = static_cast<size_t>(lowest - pairs_.begin());
      token.left = parts_[i];
      token.right = parts_[i + 1];
      token.last_rank = lowest->rank;
      token.highest_rank = std::max(token.highest_rank, lowest->rank);
      parts_[i + 1] = lowest->id;
      parts_.erase(parts_.begin() + (lowest - pairs_.begin()));
      pairs_.erase(lowest);
      if (i > 0) pairs_[i - 1] = outcome_at(i - 1);
      if (i < pairs_.size()) pairs_[i] = outcome_at(i);
    }
    return true;
  }

  const Bpe& bpe_;
  const Vocabulary& vocabulary_;
  absl::flat_hash_map<uint64_t, Outcome> outcomes_;
  absl::flat_hash_map<uint32_t, uint32_t> atom_ids_;
  std::vector<uint32_t> parts_;
  std::vector<Outcome> pairs_;
};

}  // namespace

void derive_tokens(const Bpe& bpe, Vocabulary& vocabulary) {
  Deriver deriver(bpe, vocabulary);
  for (Token& token : vocabulary.tokens) deriver.derive(token);
}

}  // namespace otro::model
