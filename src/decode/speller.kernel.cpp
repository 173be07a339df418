#include "decode/speller.h"

#include "ct/prefix.h"
#include "decode/rules.h"
#include "text/cell_vector.h"

namespace otro::decode {

using namespace text;

namespace {

// A word's shape is its string's head, this flag, and above them the string's bytes from it on.
constexpr uint32_t kIsFirstWord = 1 << EntryLayout::kHeadBits;
constexpr int kBytesLeftShift = EntryLayout::kHeadBits + 1;

OTRO_INLINE V32 sizes_of(V32 entries, EntryLayout layout) {
  const V32 field = hn::ShiftRightSame(entries, layout.size_shift) & splat32(layout.size_mask());
  return unless(entries == splat32(0), field + splat32(1));
}

OTRO_INLINE V32 addresses_of(V32 entries, EntryLayout layout) {
  return hn::ShiftRightSame(entries, layout.address_shift);
}

OTRO_INLINE V32 word_counts(V32 entries, EntryLayout layout) {
  return hn::ShiftRight<2>(sizes_of(entries, layout) + splat32(3));
}

}  // namespace

OTRO_KERNEL(DescribeEntries) {
  static_assert(Speller::kPlaceWords == 2);
  for (size_t i = 0; i < size; i += kLanes32) {
    store(sizes_of(load(entries + i), layout), sizes + i);
    store(hn::ShiftRight<1>(addresses_of(load(entries + i), layout)), places + i);
  }
}

OTRO_KERNEL(CountWords) {
  for (size_t i = 0; i < size; i += kLanes32) {
    store(word_counts(load(entries + i), layout), counts + i);
  }
}

OTRO_KERNEL(ListAddresses) {
  const ListAddresses job = *this;
  *job.first_token_words = first_lane(word_counts(load(job.slots), job.layout));
  Latest<> entries;
  Latest<> starts(1);  // Positions count from 1 here.
  for (size_t i = 0; i < job.size; i += kLanes32) {
    const V32 slot = load(job.slots + i);
    const V32 entry = entries.up_to(slot);
    const V32 position = positions_from(i + 1);
    const V32 offset = position - starts.up_to(unless(slot == splat32(0), position));
    const auto is_used = exceeds(word_counts(entry, job.layout), offset);
    store(when(is_used, addresses_of(entry, job.layout) + offset), job.slots + i);
    const V32 bytes_left = sizes_of(entry, job.layout) - hn::ShiftLeft<2>(offset);
    const V32 shape = hn::ShiftLeft<kBytesLeftShift>(bytes_left) |
                      when(offset == splat32(0), splat32(kIsFirstWord)) |
                      (entry & splat32(job.layout.head_mask()));
    store(when(is_used, shape), job.shapes + i);
  }
}

OTRO_KERNEL(JoinHeads) {
  for (size_t i = 0; i < size; i += kLanes32) {
    const V32 shape = load(shapes + i);
    const V32 head = shape & splat32(kIsFirstWord - 1);
    const V32 own = load(stored + i);
    const V32 before =
        select(has(shape, kIsFirstWord), head, hn::ShiftRight<24>(load(stored + i - 1)));
    const V32 word = select(head == splat32(0), own, hn::ShiftLeft<8>(own) | before);
    const V32 bytes_left = hn::ShiftRight<kBytesLeftShift>(shape);
    const V32 spare = unless(exceeds(bytes_left, splat32(3)),
                             splat32(UINT32_MAX) << hn::ShiftLeft<3>(bytes_left & splat32(3)));
    store(hn::AndNot(spare, word) | (spare & splat32(Speller::kPaddingWord)), shapes + i);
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
