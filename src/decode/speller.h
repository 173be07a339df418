#pragma once

#include <string_view>
#include <vector>

#include "ct/nearby_gather.h"
#include "oram/memory.h"
#include "text/cell.h"

namespace otro::decode {

// ct::gather, or its unprotected twin.
using Reader = void (*)(const ct::Table&, const ct::Word*, size_t, ct::Word*);

// How the tokens' bytes are reached.
struct Access {
  Reader read = ct::gather;
  Reader read_nearby = ct::gather_nearby;
  // If set, it holds Speller::blocks() and serves in place of the words.
  oram::Memory* blocks = nullptr;
};

// From the lowest bit, a string's entry has its head, its size less one, and the address of the
// rest. The head is a first byte in ASCII, or else zero. An entry of zero is no string.
struct EntryLayout {
  static constexpr uint32_t kHeadBits = 7;

  OTRO_INLINE uint32_t head_mask() const { return (1U << size_shift) - 1; }
  OTRO_INLINE uint32_t size_mask() const { return (1U << (address_shift - size_shift)) - 1; }

  uint32_t size_shift = 0;  // Zero where the other two leave no room for heads.
  uint32_t address_shift = 0;
};

// A list of strings, kept in words of four bytes, from which secret indices spell out a text.
// A string has no words of its own if, after their heads, it starts another of its group.
class Speller {
 public:
  static constexpr size_t kWordBytes = 4;
  static constexpr uint32_t kPaddingWord = 0xFEFEFEFE;
  static constexpr size_t kMostBytes = 1023;
  static constexpr size_t kMostWords = (1 << 22) - 1;
  // The words are cut into places of this many, and each place belongs to one group.
  static constexpr size_t kPlaceWords = 2;

  class Builder;

  // The words of some strings, one after the other, and how many are the first string's.
  struct Spelling {
    // As byte cells and holes. Fallback bytes have kMarked.
    text::Cells cells(const ct::Mask* follows_a_token) &&;

    ct::Words words;
    ct::Word first_count = 0;
    ct::Words addresses{0};  // Of the words that find_words has yet to read.
    bool is_one_string = false;
  };

  size_t most_words() const { return most_words_; }
  // For `count` strings that give at most `bytes` of text.
  size_t most_words(size_t count, size_t bytes) const;

  size_t size() const { return entries_.entries; }
  // In place.
  void find_entries(ct::Words& indices, Access access) const;
  void describe(const ct::Words& entries, ct::Word* sizes, ct::Word* places) const;

  // Each is for the first `capacity` words.
  Spelling from_entries(ct::Words entries, size_t capacity) const;
  Spelling from_blocks(const ct::Words& indices, size_t capacity, oram::Memory& memory) const;
  // Completes what from_entries began, with one scan for all.
  void find_words(std::span<Spelling> spellings, Access access) const;

  // Every string padded to the longest.
  oram::BlockShape block_shape() const { return {size(), 1 + size_t{most_words_}}; }
  oram::Blocks blocks() const;

  void fields(auto& archive) {
    archive(entries_, words_, layout_.size_shift, layout_.address_shift, most_words_,
            has_empty_string_);
  }
  bool is_sound() const;

 private:
  std::string string_at(size_t index) const;

  ct::Table entries_;
  ct::Table words_;
  EntryLayout layout_;
  uint32_t most_words_ = 0;
  bool has_empty_string_ = false;
};

struct DescribeEntries {
  const ct::Word* entries;
  size_t size;
  EntryLayout layout;
  ct::Word* sizes;
  ct::Word* places;
  OTRO_DECLARE_KERNEL;
};

struct CountWords {
  const ct::Word* entries;
  size_t size;
  EntryLayout layout;
  ct::Word* counts;
  OTRO_DECLARE_KERNEL;
};

// Turns spread entries into the address of every word. Notes which belong to the first token.
struct ListAddresses {
  ct::Word* slots;
  size_t size;
  EntryLayout layout;
  ct::Word* shapes;  // For JoinHeads.
  ct::Word* first_token_words;
  OTRO_DECLARE_KERNEL;
};

// Puts each head in front of its string's words, and padding after them.
struct JoinHeads {
  const ct::Word* stored;
  size_t size;
  ct::Word* shapes;  // Becomes the words.
  OTRO_DECLARE_KERNEL;
};

struct UnpackWords {
  const ct::Word* words;
  size_t size;
  const ct::Word* first_token_words;
  const ct::Mask* follows_a_token;
  ct::Word* cells;
  OTRO_DECLARE_KERNEL;
};

}  // namespace otro::decode
