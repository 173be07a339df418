#include "tokenizer/encoding.h"

#include <ranges>

#include "ct/as_one.h"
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
                         mask.empty() ? nullptr : ct::from_caller(mask.data()), options.threads});
  if (!is_scan) compiled.merge.prepare(cells);
}

Encoding::Encoding(const Compiled& compiled, text::Cells prepared, Lease& lease, Ids prefix,
                   Ids suffix, const EncodeOptions& options)
    : scan_(lease.is_scan() ? &compiled.scan : nullptr),
      threads_(options.threads),
      prefix_(prefix),
      suffix_(suffix),
      most_tokens_(options.max_ids - prefix.size() - suffix.size()),
      cut_side_(options.cut_side),
      cells_(std::move(prepared)) {
  if (const size_t special = prefix.size() + suffix.size(); options.max_ids < special) {
    fail("the most ids allowed must cover ", special, " special ones");
  }
  if (scan_ == nullptr) compiled.merge.find_tokens(cells_, lease.table());
}

void Encoding::scan_as_one(std::span<Encoding> texts, Scan scan) {
  const Encoding& first = texts.front();
  if (first.scan_ == nullptr) return;
  ct::as_one(texts, &Encoding::cells_,
             [&](text::Cells& cells) { (first.scan_->*scan)(cells, first.threads_); });
}

void Encoding::find_tokens(std::span<Encoding> texts) {
  if (texts.front().has_tokens_) return;
  scan_as_one(texts, &scan::Engine::find_tokens);
  for (Encoding& text : texts) text.settle_tokens();
}

void Encoding::settle_tokens() {
  if (most_tokens_ < cells_.size()) {
    count_ = ct::compact(cells_);
    ct::run(KeepSome{cells_.data(), cells_.size(), &count_, static_cast<uint32_t>(most_tokens_),
                     cut_side_ == Side::kLeft});
  }
  for (const uint32_t id : suffix_) *cells_.extend(1) = text::kToken | id;
  count_ = ct::compact(cells_);
  has_tokens_ = true;
}

void Encoding::shorten_for(size_t id_count) {
  find_tokens({this, 1});
  cells_.resize(std::min(cells_.size(), id_count - std::min(prefix_.size(), id_count)));
}

void Encoding::find_ids(std::span<Encoding> texts) {
  scan_as_one(texts, &scan::Engine::find_ids);
  for (Encoding& text : texts) text.scan_ = nullptr;
}

ct::Word Encoding::count(uint32_t multiple_of, ct::Word at_least) {
  find_tokens({this, 1});
  ct::Word count = count_;
  ct::run(AdjustCount{&count, static_cast<uint32_t>(prefix_.size()), multiple_of > 1,
                      ct::Divisor(std::max(multiple_of, 2U)), &at_least});
  return count;
}

ct::Word Encoding::padded_count(const EncodeOptions& options, ct::Word at_least) {
  if (options.pad_to == 0 || options.pad_to > kMaxPadTo) {
    fail("pad_to must be from 1 to ", kMaxPadTo);
  }
  if (options.min_ids > kMaxPadTo) fail("padding is limited to ", kMaxPadTo, " ids");
  return count(options.pad_to, select(at_least < options.min_ids, options.min_ids, at_least));
}

void Encoding::write(std::span<uint32_t> ids, uint32_t pad_id, Side pad_side) {
  if (pad_side == Side::kLeft) {
    const ct::Word used = count(1);
    write(ids, pad_id);
    return ct::run(AlignRight{ct::from_caller(ids.data()), ids.size(), &used, pad_id});
  }
  shorten_for(ids.size());
  find_ids({this, 1});
  const size_t prefix_size = std::min(prefix_.size(), ids.size());
  std::ranges::copy(prefix_.first(prefix_size), ids.begin());
  ids = ids.subspan(prefix_size);
  ct::run(WriteIds{cells_.data(), cells_.size(), pad_id, ct::from_caller(ids.data())});
  std::ranges::fill(ids.subspan(cells_.size()), pad_id);
}

std::vector<std::vector<uint32_t>> Encoding::to_ids(std::span<Encoding> texts,
                                                    const EncodeOptions& options,
                                                    ct::Word at_least) {
  find_tokens(texts);
  std::vector<std::vector<uint32_t>> lists(texts.size());
  for (auto [text, ids] : std::views::zip(texts, lists)) {
    ids.resize(ct::declassify(text.padded_count(options, at_least), ct::Reason::kOutputSize));
    text.shorten_for(ids.size());
  }
  find_ids(texts);
  for (auto [text, ids] : std::views::zip(texts, lists)) {
    text.write(ids, options.pad_id, options.pad_side);
  }
  return lists;
}

std::vector<uint32_t> Encoding::to_ids(const EncodeOptions& options) {
  return std::move(to_ids({this, 1}, options).front());
}

}  // namespace otro
