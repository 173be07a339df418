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
  oram::Memory* blocks =
      nullptr;  // If set, it holds Speller::blocks() and serves in place of `read`.
};

// A list of strings, kept in words of four bytes, from which secret indices spell out a text.
// A string that starts another has no words of its own.
class Speller {
 public:
  static constexpr size_t kWordBytes = 4;
  static constexpr uint32_t kPaddingWord = 0xFEFEFEFE;
  static constexpr unsigned kAddressBits = 22;
  static constexpr uint32_t kAddressMask = (1 << kAddressBits) - 1;
  static constexpr size_t kMostBytes = UINT32_MAX >> kAddressBits;

  class Builder {
   public:
    void add(std::string_view bytes, bool is_fallback);
    // Unlike an empty string, this does not count as the first token.
    void add_nothing() { strings_.emplace_back(); }
    Speller finish() const;

   private:
    std::vector<std::string> strings_;
  };

  size_t most_words() const { return most_words_; }

  // The strings' first `word_capacity` words, as byte cells and holes. Fallback bytes have kMarked.
  text::Cells spell(ct::Words indices, size_t word_capacity, const ct::Mask* follows_a_token,
                    Access access) const;

  // Every string padded to the longest.
  oram::BlockShape block_shape() const { return {entries_.entries, 1 + size_t{most_words_}}; }
  oram::Blocks blocks() const;

  void fields(auto& archive) { archive(entries_, words_, most_words_); }
  bool is_sound() const { return most_words_ <= divide_up(kMostBytes, kWordBytes); }

 private:
  // The words of the strings, one after the other, and how many are the first string's.
  struct Spelt {
    ct::Words words;
    ct::Word first_count;
  };
  Spelt from_tables(ct::Words indices, size_t word_capacity, Reader read) const;
  Spelt from_blocks(const ct::Words& indices, size_t word_capacity, oram::Memory& memory) const;

  ct::Table entries_;  // The address of the first word, and above it the number of bytes.
  ct::Table words_;
  uint32_t most_words_ = 0;
};

struct CountWords {
  const ct::Word* entries;
  size_t size;
  ct::Word* counts;
  OTRO_DECLARE_KERNEL;
};

// Turns spread entries into the address of every word. Notes which belong to the first token.
struct ListAddresses {
  ct::Word* slots;
  size_t size;
  ct::Word* spare_bits;  // Those of each word that lie past the end of its string.
  ct::Word* first_token_words;
  OTRO_DECLARE_KERNEL;
};

struct PadWords {
  ct::Word* words;
  size_t size;
  const ct::Word* spare_bits;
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
