#pragma once

#include "decode/speller.h"

namespace otro::decode {

class Speller::Builder {
 public:
  // Returns the size of the string as it is kept, with any marker.
  size_t add(std::string_view bytes, bool is_fallback, uint32_t group = 0);
  // Unlike an empty string, this does not count as the first token. It is in group 0.
  void add_nothing() { strings_.emplace_back(); }

  Speller finish();
  // After `finish`.
  std::vector<uint32_t> take_group_of_place() { return std::move(group_of_place_); }

 private:
  struct String {
    std::string bytes;
    uint32_t group = 0;
    uint32_t address = 0;
  };

  std::vector<uint32_t> lay_out_words(EntryLayout layout);

  std::vector<String> strings_;
  std::vector<uint32_t> group_of_place_;
  size_t longest_ = 1;
  bool has_empty_string_ = false;
};

}  // namespace otro::decode
