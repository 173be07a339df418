#include "decode/speller.h"

#include "decode/rules.h"
#include "text/cell_vector.h"

namespace otro::decode {

using namespace text;

OTRO_KERNEL(CountWords) {
  for (size_t i = 0; i < size; i += kLanes32) {
    store(hn::ShiftRight<Speller::kAddressBits>(load(entries + i)), counts + i);
  }
}

OTRO_KERNEL(ListAddresses) {
  *first_token_words = slots[0] >> Speller::kAddressBits;
  Word address = 0;
  Word left = 0;
  for (size_t i = 0; i < size; ++i) {
    const Word entry = slots[i];
    address = select(is_zero(entry), address + 1U, entry & ((1U << Speller::kAddressBits) - 1));
    left = left | entry >> Speller::kAddressBits;
    slots[i] = unless(is_zero(left), address);
    left = count_down(left);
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
