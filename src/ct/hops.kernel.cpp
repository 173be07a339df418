// In each block, doubling gives the place after 1, 2, 4, 8 and 16 hops from every start. So only
// one look-up a block waits for the block before.

#include "ct/hops.h"

#include "ct/transpose.h"

namespace otro::ct {
namespace {

using BlockTag = hn::FixedTag<uint8_t, kBlockBytes>;
using Block = hn::Vec<BlockTag>;

// A place past the block stays as it is.
OTRO_INLINE Block after(Block hops, Block places) {
  const Block inside = hn::SaturatedAdd(places, hn::Set(BlockTag(), 0x70));
  return hn::Max(places, hn::TableLookupBytesOr0(hops, inside & hn::Set(BlockTag(), 0x8F)));
}

}  // namespace

OTRO_KERNEL(KeepHops) {
  const BlockTag tag;
  const Block places = hn::LoadU(tag, kPlacesInBlock);  // They count from the end of the block.
  const Block mirror = places ^ hn::Set(tag, kBlockBytes - 1);
  uint8_t* const first = &lengths->raw;
  size_t end = round_up(size, kBlockBytes);
  Block entry = hn::Set(tag, end - size);
  for (; end > 0; end -= kBlockBytes) {
    const Block own =
        hn::TableLookupBytes(in_register(hn::LoadU(tag, first + end - kBlockBytes)), mirror);
    Block hops[5] = {places + hn::Max(own, hn::Set(tag, 1))};
    OTRO_UNROLL
    for (size_t i = 1; i < 5; ++i) hops[i] = after(hops[i - 1], hops[i - 1]);
    Block nearest = entry;  // The last landing that is not past each place.
    OTRO_UNROLL
    for (size_t i = 4; i-- > 0;) {
      const Block next = after(hops[i], nearest);
      nearest =
          hn::Max(nearest, next & in_register(hn::VecFromMask(tag, hn::Min(next, places) == next)));
    }
    const Block kept = own & in_register(hn::VecFromMask(tag, nearest == places));
    hn::StoreU(in_register(hn::TableLookupBytes(kept, mirror)), tag, first + end - kBlockBytes);
    entry = after(hops[4], entry) - hn::Set(tag, kBlockBytes);
  }
}

}  // namespace otro::ct
