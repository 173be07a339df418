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
  prepare_cells(compiled, cells, options, fixed_capacity, is_scan);
  return cells;
}

void prepare_cells(const Compiled& compiled, text::Cells& cells, const EncodeOptions& options,
                   bool fixed_capacity, bool is_scan) {
  const std::span<const uint8_t> mask = options.untrusted;
  if (!mask.empty() && mask.size() != cells.size()) {
    fail("the mask of untrusted text has ", mask.size(), " bytes, and the text ", cells.size());
  }
  const auto& pipeline =
      options.as_transformers ? compiled.transformers_pipeline() : compiled.pipeline;
  pipeline.apply(cells, {options.split_special, fixed_capacity,
                         mask.empty() ? nullptr : ct::from_caller(mask.data())});
  if (!is_scan) compiled.merge.prepare(cells);
}

Encoding::Encoding(const Compiled& compiled, text::Cells prepared, Lease& lease, Ids prefix,
                   Ids suffix, const EncodeOptions& options)
    : scan_(lease.is_scan() ? &compiled.scan : nullptr),
      threads_(options.threads),
      prefix_(prefix),
      cells_(std::move(prepared)) {
  if (scan_ != nullptr) {
    scan_->find_tokens(cells_, threads_);
  } else {
    compiled.merge.find_tokens(cells_, lease.table());
  }
  const size_t special_count = prefix.size() + suffix.size();
  if (options.max_ids < special_count)
    fail("the most ids allowed must cover ", special_count, " special ones");
  if (const size_t most = options.max_ids - special_count; most < cells_.size()) {
    count_ = ct::compact(cells_);
    ct::run(KeepSome{cells_.data(), cells_.size(), &count_, static_cast<uint32_t>(most),
                     options.cut_side == Side::kLeft});
  }
  for (const uint32_t id : suffix) *cells_.extend(1) = text::kToken | id;
  count_ = ct::compact(cells_);
}

ct::Word Encoding::count(uint32_t multiple_of, ct::Word at_least) const {
  ct::Word count = count_;
  ct::run(AdjustCount{&count, static_cast<uint32_t>(prefix_.size()), multiple_of > 1,
                      ct::Divisor(std::max(multiple_of, 2U)), &at_least});
  return count;
}

void Encoding::write(std::span<uint32_t> ids, uint32_t pad_id, Side pad_side) {
  if (pad_side == Side::kLeft) {
    const ct::Word used = count(1);
    write(ids, pad_id);
    return ct::run(AlignRight{ct::from_caller(ids.data()), ids.size(), &used, pad_id});
  }
  const size_t prefix_size = std::min(prefix_.size(), ids.size());
  std::ranges::copy(prefix_.first(prefix_size), ids.begin());
  ids = ids.subspan(prefix_size);
  cells_.resize(std::min(cells_.size(), ids.size()));
  if (scan_ != nullptr) scan_->find_ids(cells_, threads_);
  ct::run(WriteIds{cells_.data(), cells_.size(), pad_id, ct::from_caller(ids.data())});
  std::ranges::fill(ids.subspan(cells_.size()), pad_id);
}

ct::Word Encoding::padded_count(const EncodeOptions& options, ct::Word at_least) const {
  if (options.pad_to == 0 || options.pad_to > kMaxPadTo)
    fail("pad_to must be from 1 to ", kMaxPadTo);
  if (options.min_ids > kMaxPadTo) fail("padding is limited to ", kMaxPadTo, " ids");
  return count(options.pad_to, select(at_least < options.min_ids, options.min_ids, at_least));
}

std::vector<uint32_t> Encoding::to_ids(ct::Word public_size, const EncodeOptions& options) {
  std::vector<uint32_t> ids(ct::declassify(public_size, ct::Reason::kOutputSize));
  write(ids, options.pad_id, options.pad_side);
  return ids;
}

}  // namespace otro
