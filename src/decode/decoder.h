// Ids to text, with a trace that depends on the number of ids and the capacity alone.
//
// The text's length is public but the raw bytes' is not: repairing UTF-8 and stripping change it.
// So the length is found first, from each token's outline: its bytes with every well-formed run cut
// to one byte. Outlines are short and few, and go through the same repair.
#pragma once

#include <span>

#include "decode/rules.h"
#include "decode/speller.h"
#include "lookup/sparse_map.h"

namespace otro::decode {

struct RunOptions {
  bool skip_special = false;
  bool refuse_unknown = false;
  Access access = {};
};

// What a stream carries from one token to the next.
struct StreamState {
  static constexpr size_t kHeldBytes = 3;
  ct::Word held[kHeldBytes];  // The cells of an unfinished character.
  ct::Mask has_token;
  ct::Mask has_text;
};

class Decoder {
 public:
  // One list on its way to text.
  struct List {
    ct::Words ids;
    ct::Words entries;  // The speller's, for those ids.
  };

  Decoder() = default;
  explicit Decoder(const Rules& rules);

  // The steps of whole decoding, in order. Those that take a span make one scan for all of it.
  List start(const ct::Word* ids, size_t count) const;
  void find_entries(std::span<List> lists, Access access) const;
  // Drops the ids that give no text, and returns the length of the text.
  ct::Word measure(List& list, const RunOptions& options) const;
  Speller::Spelling spell(List list, size_t capacity, Access access) const;
  void find_words(std::span<Speller::Spelling> spellings, Access access) const;
  // Writes `capacity` bytes: the text and then zeros, or anything if the text is longer.
  void write(Speller::Spelling spelling, ct::Byte* text, size_t capacity) const;

  const Speller& texts() const { return texts_; }
  size_t frame_size() const { return frame_size_; }
  // Writes a frame and returns the length of its text. With no id, it ends the stream.
  ct::Word step(StreamState& state, const ct::Word* id, ct::Byte* frame,
                const RunOptions& options) const;

  void fields(auto& archive) {
    archive(texts_, outline_of_, outlines_, facts_, flags_, stripped_byte_, has_fallback_,
            frame_size_);
  }
  bool is_sound() const { return frame_size_ <= 1 << 16 && texts_.size() >= 2; }

 private:
  struct Facts;

  uint32_t padding_id() const { return texts_.size() - 1; }
  void drop_silent(List& list, Facts& facts, const RunOptions& options) const;
  Speller::Spelling first_words(List list, size_t words, Access access) const;
  text::Cells to_characters(text::Cells bytes, size_t most_bytes) const;
  void strip(text::Cells& characters, ct::Mask* has_text) const;

  // After the vocabulary come two more ids: one for any unknown id, and one for padding.
  Speller texts_;
  lookup::SparseMap outline_of_;  // By place in texts_, whose groups are the outlines.
  Speller outlines_;
  ct::Table facts_;          // By outline.
  lookup::SparseMap flags_;  // By id: those of its facts, for a stream.
  std::optional<uint8_t> stripped_byte_;
  bool has_fallback_ = false;
  uint32_t frame_size_ = 0;
};

}  // namespace otro::decode
