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

// A prepared text on its way to ids. The scans wait until something needs their results, so that
// the texts of a batch can share them.
class Encoding {
 public:
  using Ids = std::span<const uint32_t>;

  Encoding(const Compiled& compiled, text::Cells prepared, Lease& lease, Ids prefix, Ids suffix,
           const EncodeOptions& options = {});

  // Each is for texts that are all at the same step.
  static void find_tokens(std::span<Encoding> texts);
  // Padded as the options ask, and to `at_least`.
  static std::vector<std::vector<uint32_t>> to_ids(std::span<Encoding> texts,
                                                   const EncodeOptions& options,
                                                   ct::Word at_least = 0);

  std::vector<uint32_t> to_ids(const EncodeOptions& options);
  ct::Word count(uint32_t multiple_of, ct::Word at_least = 0);
  ct::Word padded_count(const EncodeOptions& options, ct::Word at_least = 0);
  void write(std::span<uint32_t> ids, uint32_t pad_id, Side pad_side = Side::kRight);

 private:
  using Scan = void (scan::Engine::*)(text::Cells&, size_t) const;

  static void scan_as_one(std::span<Encoding> texts, Scan scan);
  static void find_ids(std::span<Encoding> texts);
  void settle_tokens();
  void shorten_for(size_t id_count);

  const scan::Engine* scan_;  // Null if the cells hold ids already.
  size_t threads_;
  Ids prefix_;
  Ids suffix_;
  size_t most_tokens_;
  Side cut_side_;
  text::Cells cells_;
  bool has_tokens_ = false;
  ct::Word count_ = 0;
};

Encoding encode_text(const Compiled& compiled, SessionState* session, std::span<const char> buffer,
                     ct::Word length, const EncodeOptions& options, bool fixed_capacity);
Encoding encode_spliced(const Compiled& compiled, SessionState* session, const Chat& chat,
                        const ChatOptions& options);

}  // namespace otro
