// The steps that whole and chunked encoding share.
#pragma once

#include "tokenizer/session_state.h"

namespace otro {

// Runs the text stages, and gets the result ready for the engine.
text::Cells prepare_text(const Compiled& compiled, std::span<const char> buffer, ct::Word length,
                         const EncodeOptions& options, bool fixed_capacity, bool is_scan);

// The tokens of a prepared text, between finding them and knowing how many ids to write.
class Encoding {
 public:
  using Ids = std::span<const uint32_t>;

  Encoding(const Compiled& compiled, text::Cells prepared, Lease& lease, Ids prefix, Ids suffix);

  ct::Word count(uint32_t multiple_of) const;
  void write(std::span<uint32_t> ids, uint32_t pad_id);

 private:
  const scan::Engine* scan_;  // Null if the cells hold ids already.
  Ids prefix_;
  text::Cells cells_;
  ct::Word count_ = 0;
};

}  // namespace otro
