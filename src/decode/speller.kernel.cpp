#include "decode/speller.h"

#include "ct/prefix.h"
#include "decode/rules.h"
#include "text/cell_vector.h"

namespace otro::decode {

using namespace text;

namespace {

OTRO_INLINE V32 word_counts(V32 entries) {
  return hn::ShiftRight<2>(hn::ShiftRight<Speller::kAddressBits>(entries) + splat32(3));
}

}  // namespace

OTRO_KERNEL(CountWords) {
  for (size_t i = 0; i < size; i += kLanes32) store(word_counts(load(entries + i)), counts + i);
}

OTRO_KERNEL(ListAddresses) {
  const ListAddresses job = *this;
  *job.first_token_words = first_lane(word_counts(load(job.slots)));
  Latest<> entries;
  Latest<> starts(1);  // Positions count from 1 here.
  for (size_t i = 0; i < job.size; i += kLanes32) {
    const V32 slot = load(job.slots + i);
    const V32 entry = entries.up_to(slot);
    const V32 position = positions_from(i + 1);
    const V32 offset = position - starts.up_to(unless(slot == splat32(0), position));
    const auto is_used = exceeds(word_counts(entry), offset);
    const V32 bytes_left =
        when(is_used, hn::ShiftRight<Speller::kAddressBits>(entry) - hn::ShiftLeft<2>(offset));
    store(when(is_used, (entry & splat32(Speller::kAddressMask)) + offset), job.slots + i);
    store(unless(exceeds(bytes_left, splat32(3)), splat32(UINT32_MAX)
                                                      << hn::ShiftLeft<3>(bytes_left & splat32(3))),
          job.spare_bits + i);
  }
}

OTRO_KERNEL(PadWords) {
  for (size_t i = 0; i < size; i += kLanes32) {
    const V32 spare = load(spare_bits + i);
    store(hn::AndNot(spare, load(words + i)) | (spare & splat32(Speller::kPaddingWord)), words + i);
  }
}

OTRO_KERNEL(UnpackWords) {
  const auto* bytes = reinterpret_cast<const Byte*>(words);
  const V32 first_token_end =
      splat32(unless(*follows_a_token, *first_token_words) * Speller::kWordBytes);
  const auto splat = [](char byte) OTRO_INLINED { return splat32(static_cast<uint8_t>(byte)); };
  for (size_t i = 0; i < size; i += kLanes32) {
    const V32 byte = load_widened(bytes + i);
    const V32 mark = when(load_widened(bytes + i + 1) == splat(kAfterFallback), splat32(kMarked));
    const V32 space = unless(positions_from(i) < first_token_end, splat32(kText | ' '));
    const V32 text = unless(exceeds(byte, splat(kIllFormed)), splat32(kText) | mark | byte);
    store(select(byte == splat(kSpaceUnlessFirst), space, text), cells + i);
  }
}

}  // namespace otro::decode
