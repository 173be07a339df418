#include "tokenizer/encoding.h"

#include "ct/compact.h"
#include "ct/declassify.h"
#include "text/cells.h"
#include "text/utf8.h"
#include "tokenizer/ids.h"
#include "tokenizer/limit.h"

namespace otro {

text::Cells prepare_text(const Compiled& compiled, std::span<const char> buffer, ct::Word length,
                         const EncodeOptions& options, bool fixed_capacity, bool is_scan) {
  require_within(options.max_bytes, buffer.size(), "the text");
  text::Cells cells = text::from_bytes(ct::from_caller(buffer.data()), buffer.size(), length);
  text::require_utf8(cells);
  compiled.pipeline.apply(cells, {options.split_special, fixed_capacity});
  if (!is_scan) compiled.merge.prepare(cells);
  return cells;
}

Encoding::Encoding(const Compiled& compiled, text::Cells prepared, Lease& lease, Ids prefix,
                   Ids suffix)
    : scan_(lease.is_scan() ? &compiled.scan : nullptr),
      prefix_(prefix),
      cells_(std::move(prepared)) {
  if (scan_ != nullptr) {
    scan_->find_tokens(cells_);
  } else {
    compiled.merge.find_tokens(cells_, lease.table());
  }
  for (const uint32_t id : suffix) *cells_.extend(1) = text::kToken | id;
  count_ = ct::compact(cells_);
}

ct::Word Encoding::count(uint32_t multiple_of) const {
  ct::Word count = count_;
  ct::run(AdjustCount{&count, static_cast<uint32_t>(prefix_.size()), multiple_of > 1,
                      ct::Divisor(std::max(multiple_of, 2U))});
  return count;
}

void Encoding::write(std::span<uint32_t> ids, uint32_t pad_id) {
  const size_t prefix_size = std::min(prefix_.size(), ids.size());
  std::ranges::copy(prefix_.first(prefix_size), ids.begin());
  ids = ids.subspan(prefix_size);
  cells_.resize(std::min(cells_.size(), ids.size()));
  if (scan_ != nullptr) scan_->find_ids(cells_);
  ct::run(WriteIds{cells_.data(), cells_.size(), pad_id, ct::from_caller(ids.data())});
  std::ranges::fill(ids.subspan(cells_.size()), pad_id);
}

}  // namespace otro
