#include <ranges>

#include "base/fail.h"
#include "otro/chat.h"
#include "tokenizer/encoding.h"
#include "tokenizer/packs.h"

namespace otro {
namespace {

std::vector<std::vector<uint32_t>> encode_each(const std::vector<size_t>& sizes,
                                               const EncodeOptions& options,
                                               const BatchOptions& batch,
                                               const std::function<Encoding(size_t)>& encode) {
  std::vector<std::vector<Encoding>> packs(sizes.size());  // By their first items.
  std::vector<std::vector<uint32_t>> lists(sizes.size());
  ct::Word longest = 0;
  const auto finish = [&](size_t begin, size_t /*end*/) {
    std::vector<Encoding> pack = std::move(packs[begin]);
    std::ranges::move(Encoding::to_ids(pack, options, longest), &lists[begin]);
  };
  share_out(sizes, batch.threads, [&](size_t begin, size_t end) {
    for (size_t i = begin; i < end; ++i) packs[begin].push_back(as_item(i, encode));
    Encoding::find_tokens(packs[begin]);
    if (!batch.same_size) finish(begin, end);
  });
  if (!batch.same_size) return lists;
  for (Encoding& text : std::views::join(packs)) longest = text.padded_count(options, longest);
  share_out(sizes, batch.threads, finish);
  return lists;
}

}  // namespace

std::vector<std::vector<uint32_t>> Tokenizer::encode_batch(std::span<const std::string_view> texts,
                                                           const EncodeOptions& options,
                                                           const BatchOptions& batch) const {
  if (!options.untrusted.empty() ||
      (!batch.untrusted.empty() && batch.untrusted.size() != texts.size())) {
    fail("a batch takes one mask of untrusted text for each text");
  }
  std::vector<size_t> sizes(texts.size());
  std::ranges::transform(texts, sizes.begin(), std::ranges::size);
  return encode_each(sizes, options, batch, [&](size_t i) {
    EncodeOptions own = options;
    own.threads = batch.threads / texts.size();
    if (!batch.untrusted.empty()) own.untrusted = batch.untrusted[i];
    return encode_text(*compiled_, session_.get(), texts[i], UINT32_MAX, own, false);
  });
}

std::vector<std::vector<uint32_t>> Tokenizer::encode_chats(std::span<const Chat> chats,
                                                           const ChatOptions& options,
                                                           const BatchOptions& batch) const {
  std::vector<size_t> sizes(chats.size());
  for (size_t i = 0; i < chats.size(); ++i) {
    for (const ct::Bytes& secret : Internals::secrets_of(chats[i])) sizes[i] += secret.size();
  }
  ChatOptions each = options;
  each.encoding.threads = batch.threads / std::max<size_t>(chats.size(), 1);
  return encode_each(sizes, options.encoding, batch, [&](size_t i) {
    return encode_spliced(*compiled_, session_.get(), chats[i], each);
  });
}

}  // namespace otro
