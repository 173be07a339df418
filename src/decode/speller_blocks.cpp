// The detokenizer ORAM's blocks. The first word is 0 for nothing, or else one more than the number
// of words in the string. Those follow, changed so that padding is a hole.

#include "ct/compact.h"
#include "decode/rules.h"
#include "decode/speller.h"

namespace otro::decode {

oram::Blocks Speller::blocks() const {
  oram::Blocks blocks(block_shape());
  for (size_t i = 0; i < blocks.count; ++i) {
    const uint32_t entry = entries_.at(i);
    const size_t bytes = std::min<size_t>(entry >> kAddressBits, most_words_ * kWordBytes);
    const bool is_empty = static_cast<char>(words_.at(entry & kAddressMask)) == kPadding;
    blocks.words[i] = entry == 0 ? 0 : 1 + (is_empty ? 0 : divide_up(bytes, kWordBytes));
    for (size_t word = 0; word * kWordBytes < bytes; ++word) {
      const size_t spare_bytes = kWordBytes - std::min(bytes - word * kWordBytes, kWordBytes);
      blocks.words[(word + 1) * blocks.count + i] =
          (words_.at((entry & kAddressMask) + word) ^ kPaddingWord) & UINT32_MAX >> 8 * spare_bytes;
    }
  }
  return blocks;
}

Speller::Spelt Speller::from_blocks(const ct::Words& indices, size_t word_capacity,
                                    oram::Memory& memory) const {
  constexpr size_t kBatch = 1024;
  const size_t stride = std::min(indices.size(), kBatch);
  ct::Words batch(block_shape().width * stride);
  const ct::WordPlanes blocks{batch.data(), stride, block_shape().width};
  ct::Words words(indices.size() * most_words_);
  ct::Word first_header = 0;
  for (size_t first = 0; first < indices.size(); first += kBatch) {
    const size_t count = std::min(indices.size() - first, kBatch);
    memory.read(&indices[first], count, blocks);
    for (size_t i = 0; i < count; ++i) {
      first_header = first_header | when(is_zero(first_header), blocks[0][i]);
      for (size_t word = 0; word < most_words_; ++word) {
        words[(first + i) * most_words_ + word] = blocks[word + 1][i];
      }
    }
  }
  ct::compact(words);
  words.resize(word_capacity);
  for (size_t i = 0; i < word_capacity; ++i) words[i] = words[i] ^ kPaddingWord;
  return {std::move(words), count_down(first_header)};
}

}  // namespace otro::decode
