#include <numeric>
#include <ranges>

#include "base/fail.h"
#include "base/parallel.h"
#include "otro/chat.h"
#include "tokenizer/encoding.h"

namespace otro {
namespace {

// In bytes of text: what any call costs, the least that is worth a thread, and how much is enough
// to share the scans.
constexpr size_t kCostOfACall = 64;
constexpr size_t kLeastShare = 2048;
constexpr size_t kFullPack = 1 << 16;

// Runs work(begin, end) on packs of items. Each thread takes a run that the sizes alone settle.
void share_out(const std::vector<size_t>& sizes, size_t threads,
               const std::function<void(size_t, size_t)>& work) {
  const size_t total = std::accumulate(sizes.begin(), sizes.end(), sizes.size() * kCostOfACall);
  threads = std::max<size_t>(1, std::min({threads, sizes.size(), total / kLeastShare}));
  std::vector<size_t> ends(threads, sizes.size());
  for (size_t i = 0, share = 0, before = 0; i < sizes.size(); ++i) {
    const size_t cost = sizes[i] + kCostOfACall;
    for (; share < (before + cost / 2) * threads / total; ++share) ends[share] = i;
    before += cost;
  }

  in_parallel(threads, [&](size_t share) {
    size_t begin = share == 0 ? 0 : ends[share - 1];
    for (size_t end = begin + 1, cost = 0; end <= ends[share]; ++end) {
      cost += sizes[end - 1] + kCostOfACall;
      if (end < ends[share] && cost + sizes[end] < kFullPack) continue;
      work(std::exchange(begin, end), end);
      cost = 0;
    }
  });
}

auto as_item(size_t index, const auto& work) {
  try {
    return work(index);
  } catch (const Error& error) {
    throw BatchError(index, error.what());
  }
}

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

std::vector<std::string> Tokenizer::decode_batch(std::span<const std::span<const uint32_t>> lists,
                                                 const DecodeOptions& options,
                                                 const BatchOptions& batch) const {
  std::vector<size_t> sizes(lists.size());
  std::ranges::transform(lists, sizes.begin(), &std::span<const uint32_t>::size_bytes);
  std::vector<std::string> texts(lists.size());
  share_out(sizes, batch.threads, [&](size_t begin, size_t end) {
    for (size_t i = begin; i < end; ++i) {
      texts[i] = as_item(i, [&](size_t item) { return decode(lists[item], options); });
    }
  });
  return texts;
}

}  // namespace otro
