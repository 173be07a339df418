#pragma once

#include "ct/buffer.h"

namespace otro::format {

// Reads ids from bytes that may come in parts. How many each part completes is public.
class IdReader {
 public:
  // Otherwise it reads text: a JSON array, or bare numbers between commas or whitespace.
  explicit IdReader(bool is_binary) : is_binary_(is_binary) {}

  ct::Words read(const ct::Bytes& part, bool is_last);

  struct TextState {
    ct::Word value;
    ct::Word first_fault;
    ct::Mask in_number;
    ct::Mask negative;
    ct::Mask comma_allowed;
    ct::Mask started;
    ct::Mask open;
    ct::Mask closed;
  };

 private:
  ct::Words read_binary(bool is_last);
  ct::Words read_text(bool is_last);

  bool is_binary_;
  ct::Bytes pending_{0};
  size_t offset_ = 0;  // In the file, of the pending bytes.
  ct::Buffer<TextState> state_{1};
};

// Leaves each id, plus two, where it ends, and holes elsewhere.
struct ParseIds {
  const ct::Byte* text;
  size_t size;
  bool is_last;  // Then there is room for one more id, ended by the end.
  IdReader::TextState* state;
  ct::Word* items;
  OTRO_DECLARE_KERNEL;
};

struct ItemsToIds {
  ct::Word* items;
  size_t size;
  OTRO_DECLARE_KERNEL;
};

}  // namespace otro::format
