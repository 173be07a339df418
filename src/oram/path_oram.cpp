#include "oram/path_oram.h"

#include <numeric>

#include "ct/sort.h"
#include "oram/random.h"

namespace otro::oram {
namespace {

using ct::Word;

constexpr unsigned kFanOutBits = 4;
constexpr size_t kFanOut = 1 << kFanOutBits;
// Up to here, a scan is cheaper than another tree.
constexpr size_t kMostScanned = 32768;

ct::Words random_words(size_t count) {
  ct::Words words(count);
  fill_with_keystream(words.data(), count * sizeof(Word));
  return words;
}

// Returns the word at `index`, and puts `value` there. `names` counts from zero.
Word exchange_word(Word* words, const Word* names, size_t size, Word index, Word value) {
  Word old;
  ct::run(ExchangeNamed{names, size, &index, {words, 0, 1}, &old, false});
  ct::run(ExchangeNamed{names, size, &index, {words, 0, 1}, &value, true});
  return old;
}

}  // namespace

size_t PathOram::bytes_for(BlockShape blocks) {
  size_t bytes = PathTree::bytes_for(blocks.count, blocks.width);
  size_t count = blocks.count;
  while (count > kMostScanned) {
    count = divide_up(count, kFanOut);
    bytes += PathTree::bytes_for(count, kFanOut);
  }
  return bytes + 2 * count * sizeof(Word);
}

PathOram::PathOram(const Blocks& blocks, Counters& counters) : counters_(counters) {
  size_t count = blocks.count;
  ct::Words words(blocks.words.size());
  std::ranges::copy(blocks.words, words.data());
  while (true) {
    leaf_masks_.push_back(static_cast<uint32_t>(PathTree::leaves_for(count) - 1));
    ct::Words leaves = random_words(round_up(count, kFanOut));
    for (size_t i = 0; i < leaves.size(); ++i) leaves[i] = leaves[i] & leaf_masks_.back();
    const ct::WordPlanes planes{words.data(), count, words.size() / count};
    trees_.push_back(std::make_unique<PathTree>(planes, leaves.data(), count));
    if (count <= kMostScanned) {
      scanned_count_ = leaves.size();
      scanned_ = std::make_unique<UninheritedMemory>(2 * scanned_count_ * sizeof(Word));
      ct::copy(leaves.data(), scanned_count_, scanned_->as<Word>());
      std::iota(scanned_->as<Word>() + scanned_count_, scanned_->as<Word>() + 2 * scanned_count_,
                0U);
      return;
    }
    count = leaves.size() / kFanOut;
    words = ct::Words(leaves.size());
    for (size_t i = 0; i < leaves.size(); ++i) words[i % kFanOut * count + i / kFanOut] = leaves[i];
  }
}

Word PathOram::move_leaf(size_t level, Word index, const Word* new_leaves) {
  const Word* names = scanned_->as<Word>() + scanned_count_;
  if (level + 1 == trees_.size()) {
    return exchange_word(scanned_->as<Word>(), names, scanned_count_, index, new_leaves[level]);
  }
  const Word parent = index >> kFanOutBits;
  PathTree& tree = *trees_[level + 1];
  Word leaves[kFanOut];
  tree.take(parent, move_leaf(level + 1, parent, new_leaves), leaves);
  const Word leaf = exchange_word(leaves, names, kFanOut, index & (kFanOut - 1), new_leaves[level]);
  tree.put(parent, new_leaves[level + 1], leaves);
  return leaf;
}

void PathOram::read(const Word* indices, size_t count, ct::WordPlanes out) {
  const size_t levels = trees_.size();
  ct::Words new_leaves = random_words(count * levels);
  ct::Words block(out.count);
  for (size_t i = 0; i < count; ++i) {
    Word* fresh = &new_leaves[i * levels];
    for (size_t level = 0; level < levels; ++level)
      fresh[level] = fresh[level] & leaf_masks_[level];
    trees_[0]->take(indices[i], move_leaf(0, indices[i], fresh), block.data());
    trees_[0]->put(indices[i], fresh[0], block.data());
    for (size_t word = 0; word < out.count; ++word) out[word][i] = block[word];
  }
  for (const auto& tree : trees_) tree->require_no_overflow();
  counters_.look_ups += count;
}

}  // namespace otro::oram
