// The detokenizer ORAM's blocks. The first word is 0 for nothing, or else one more than the number
// of words in the string. Those follow, changed so that padding is a hole.

#include <array>
#include <bit>

#include "ct/compact.h"
#include "decode/rules.h"
#include "decode/speller.h"

namespace otro::decode {

std::string Speller::string_at(size_t index) const {
  const uint32_t entry = entries_.at(index);
  if (entry == 0) return {};
  const size_t size = (entry >> layout_.size_shift & layout_.size_mask()) + 1;
  std::string string;
  if (const uint32_t head = entry & layout_.head_mask()) string += static_cast<char>(head);
  for (size_t at = entry >> layout_.address_shift; string.size() < size; ++at) {
    string.append_range(std::bit_cast<std::array<char, kWordBytes>>(words_.at(at)));
  }
  string.resize(std::min(size, most_words_ * kWordBytes));
  return string;
}

oram::Blocks Speller::blocks() const {
  oram::Blocks blocks(block_shape());
  for (size_t i = 0; i < blocks.count; ++i) {
    const std::string string = string_at(i);
    if (string.empty()) continue;
    const size_t count = string[0] == kPadding ? 0 : divide_up(string.size(), kWordBytes);
    blocks.words[i] = 1 + count;
    for (size_t word = 0; word < count; ++word) {
      uint32_t padded = kPaddingWord;
      string.copy(reinterpret_cast<char*>(&padded), kWordBytes, word * kWordBytes);
      blocks.words[(word + 1) * blocks.count + i] = padded ^ kPaddingWord;
    }
  }
  return blocks;
}

Speller::Spelling Speller::from_blocks(const ct::Words& indices, size_t capacity,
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
  words.resize(capacity);
  for (size_t i = 0; i < capacity; ++i) words[i] = words[i] ^ kPaddingWord;
  return {std::move(words), count_down(first_header)};
}

}  // namespace otro::decode
