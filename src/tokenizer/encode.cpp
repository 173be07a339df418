#include "ct/compact.h"
#include "ct/declassify.h"
#include "text/cells.h"
#include "text/utf8.h"
#include "tokenizer/compiled.h"
#include "tokenizer/ids.h"
#include "tokenizer/limit.h"

namespace otro {
namespace {

// The tokens of one text, between finding them and knowing how many ids to write.
class Encoding {
 public:
  Encoding(const Compiled& compiled, std::span<const char> buffer, ct::Word length,
           const EncodeOptions& options, bool fixed_capacity)
      : compiled_(compiled), options_(options), cells_(0) {
    require_within(options.max_bytes, buffer.size(), "the text");
    cells_ = text::from_bytes(ct::from_caller(buffer.data()), buffer.size(), length);
    text::require_utf8(cells_);
    compiled.pipeline.apply(cells_, {options.split_special, fixed_capacity});
    if (options.engine == Engine::kScan) {
      compiled.scan.find_tokens(cells_);
    } else {
      compiled.merge.find_tokens(cells_, compiled.plain_table());
    }
    if (options.add_special) {
      prefix_ = compiled.prefix_ids;
      for (const uint32_t id : compiled.suffix_ids) append(id);
    }
    count_ = ct::compact(cells_);
  }

  ct::Word count(uint32_t multiple_of) const {
    ct::Word count = count_;
    ct::run(AdjustCount{&count, static_cast<uint32_t>(prefix_.size()), multiple_of > 1,
                        ct::Divisor(std::max(multiple_of, 2U))});
    return count;
  }

  void write(std::span<uint32_t> ids) {
    const size_t prefix_size = std::min(prefix_.size(), ids.size());
    std::ranges::copy(prefix_.first(prefix_size), ids.begin());
    ids = ids.subspan(prefix_size);
    cells_.resize(std::min(cells_.size(), ids.size()));
    if (options_.engine == Engine::kScan) compiled_.scan.find_ids(cells_);
    ct::run(WriteIds{cells_.data(), cells_.size(), options_.pad_id, ct::from_caller(ids.data())});
    std::ranges::fill(ids.subspan(cells_.size()), options_.pad_id);
  }

 private:
  void append(uint32_t id) {
    cells_.resize(cells_.size() + 1);
    cells_[cells_.size() - 1] = text::kToken | id;
  }

  const Compiled& compiled_;
  const EncodeOptions& options_;
  std::span<const uint32_t> prefix_;
  text::Cells cells_;
  ct::Word count_ = 0;
};

// Any length from 2^32 up means the whole buffer, like any other that is too long.
ct::Word saturated(size_t length) {
  const ct::Word high = static_cast<uint32_t>(length >> 32);
  return static_cast<uint32_t>(length) | unless(is_zero(high), UINT32_MAX);
}

}  // namespace

std::vector<uint32_t> Tokenizer::encode(std::string_view text, const EncodeOptions& options) const {
  if (options.pad_to == 0 || options.pad_to > kMaxPadTo)
    fail("pad_to must be from 1 to ", kMaxPadTo);
  Encoding encoding(*compiled_, text, UINT32_MAX, options, false);
  std::vector<uint32_t> ids(
      ct::declassify(encoding.count(options.pad_to), ct::Reason::kOutputSize));
  encoding.write(ids);
  return ids;
}

size_t Tokenizer::encode_into(std::span<const char> buffer, size_t length, std::span<uint32_t> ids,
                              const EncodeOptions& options) const {
  Encoding encoding(*compiled_, buffer, saturated(length), options, true);
  encoding.write(ids);
  return ct::to_caller(encoding.count(1));
}

}  // namespace otro
