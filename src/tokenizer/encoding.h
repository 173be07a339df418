// The steps that whole and chunked encoding share.
#pragma once

#include "tokenizer/session_state.h"

namespace otro {

// Runs the text stages, and gets the result ready for the engine.
text::Cells prepare_text(const Compiled& compiled, std::span<const char> buffer, ct::Word length,
                         const EncodeOptions& options, bool fixed_capacity, bool is_scan);
// Likewise, for a text that is in cells already, and is known to be UTF-8.
void prepare_cells(const Compiled& compiled, text::Cells& cells, const EncodeOptions& options,
                   bool fixed_capacity, bool is_scan);

// The tokens of a prepared text, between finding them and knowing how many ids to write.
class Encoding {
 public:
  using Ids = std::span<const uint32_t>;

  Encoding(const Compiled& compiled, text::Cells prepared, Lease& lease, Ids prefix, Ids suffix,
           const EncodeOptions& options = {});

  ct::Word count(uint32_t multiple_of, ct::Word at_least = 0) const;
  void write(std::span<uint32_t> ids, uint32_t pad_id, Side pad_side = Side::kRight);
  // With the padding that the options ask for.
  ct::Word padded_count(const EncodeOptions& options, ct::Word at_least = 0) const;
  std::vector<uint32_t> to_ids(ct::Word public_size, const EncodeOptions& options);

 private:
  const scan::Engine* scan_;  // Null if the cells hold ids already.
  size_t threads_;
  Ids prefix_;
  text::Cells cells_;
  ct::Word count_ = 0;
};

Encoding encode_text(const Compiled& compiled, SessionState* session, std::span<const char> buffer,
                     ct::Word length, const EncodeOptions& options, bool fixed_capacity);
Encoding encode_spliced(const Compiled& compiled, SessionState* session, const Chat& chat,
                        const ChatOptions& options);

}  // namespace otro
