#pragma once

#include <string_view>
#include <vector>

#include "ct/table.h"
#include "text/cell.h"

namespace otro::decode {

// ct::gather, or its unprotected twin.
using Reader = void (*)(const ct::Table&, const ct::Word*, size_t, ct::Word*);

// A list of strings, kept in words of four bytes, from which secret indices spell out a text.
class Speller {
 public:
  static constexpr size_t kWordBytes = 4;
  static constexpr unsigned kAddressBits = 22;

  class Builder {
   public:
    void add(std::string_view bytes, bool is_fallback);
    // Unlike an empty string, this does not count as the first token.
    void add_nothing() { entries_.push_back(0); }
    Speller finish() const;

   private:
    std::vector<uint32_t> entries_;
    std::vector<uint32_t> words_ = {0xFEFEFEFE};  // Address 0 is all kPadding.
  };

  size_t most_words() const { return most_words_; }

  // The strings' first `word_capacity` words, as byte cells and holes. Fallback bytes have kMarked.
  text::Cells spell(ct::Words indices, size_t word_capacity, const ct::Mask* follows_a_token,
                    Reader read) const;

  void fields(auto& archive) { archive(entries_, words_, most_words_); }
  bool is_sound() const { return most_words_ < 1U << (32 - kAddressBits); }

 private:
  ct::Table entries_;  // The address of the first word, and above it the number of words.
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
  const ct::Mask* follows_a_token;
  ct::Word* first_token_words;
  OTRO_DECLARE_KERNEL;
};

struct UnpackWords {
  const ct::Word* words;
  size_t size;
  const ct::Word* first_token_words;
  ct::Word* cells;
  OTRO_DECLARE_KERNEL;
};

}  // namespace otro::decode
