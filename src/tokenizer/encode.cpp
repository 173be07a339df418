#include "ct/declassify.h"
#include "tokenizer/encoding.h"

namespace otro {
namespace {

// Any length from 2^32 up means the whole buffer, like any other that is too long.
ct::Word saturated(size_t length) {
  const ct::Word high = static_cast<uint32_t>(length >> 32);
  return static_cast<uint32_t>(length) | unless(is_zero(high), UINT32_MAX);
}

}  // namespace

Encoding encode_text(const Compiled& compiled, SessionState* session, std::span<const char> buffer,
                     ct::Word length, const EncodeOptions& options, bool fixed_capacity) {
  Lease lease(session);
  const auto if_wanted = [&](Encoding::Ids ids) {
    return ids.first(options.add_special ? ids.size() : 0);
  };
  Encoding encoding(
      compiled, prepare_text(compiled, buffer, length, options, fixed_capacity, lease.is_scan()),
      lease, if_wanted(compiled.prefix_ids), if_wanted(compiled.suffix_ids), options);
  lease.end_request();
  return encoding;
}

std::vector<uint32_t> Tokenizer::encode(std::string_view text, const EncodeOptions& options) const {
  return encode_text(*compiled_, session_.get(), text, UINT32_MAX, options, false).to_ids(options);
}

size_t Tokenizer::encode_into(std::span<const char> buffer, size_t length, std::span<uint32_t> ids,
                              const EncodeOptions& options) const {
  Encoding encoding =
      encode_text(*compiled_, session_.get(), buffer, saturated(length), options, true);
  encoding.write(ids, options.pad_id, options.pad_side);
  return ct::to_caller(encoding.count(1));
}

}  // namespace otro
