#include "text/utf8.h"

#include "text/cell_vector.h"

namespace otro::text {
namespace {

OTRO_INLINE V32 one_if_above(V32 value, uint32_t limit) {
  return when(exceeds(value, splat32(limit)), splat32(1));
}

// The second byte's narrower ranges rule out overlong forms, surrogates and U+110000 onwards.
OTRO_INLINE auto suits_lead(V32 lead, V32 second) {
  const auto unless_lead_is = [&](V32 usual, uint32_t byte, uint32_t special) OTRO_INLINED {
    return select(lead == splat32(byte), splat32(special), usual);
  };
  const V32 below = unless_lead_is(unless_lead_is(splat32(0x7F), 0xE0, 0x9F), 0xF0, 0x8F);
  const V32 above = unless_lead_is(unless_lead_is(splat32(0xC0), 0xED, 0xA0), 0xF4, 0x90);
  return both(exceeds(second, below), exceeds(above, second));
}

// Reads a character from every position, whether or not one starts there.
OTRO_INLINE V32 read_characters(const Word* at) {
  const V32 cell = load(at);
  const V32 lead = cell & splat32(0xFF);
  const auto is_lead = both(exceeds(lead, splat32(0xC1)), exceeds(splat32(0xF5), lead));
  const V32 wanted =
      splat32(1) + one_if_above(lead, 0x7F) + one_if_above(lead, 0xDF) + one_if_above(lead, 0xEF);
  V32 point = select(is_lead, lead & (splat32(0x7F) >> wanted), lead);
  V32 size = splat32(1);
  auto goes_on = both(is_lead, suits_lead(lead, load(at + 1) & splat32(0xFF)));
  OTRO_UNROLL
  for (uint32_t i = 1; i < 4; ++i) {
    const V32 next = load(at + i);
    goes_on = both(goes_on, both(are_continuations(next), exceeds(wanted, splat32(i))));
    point = select(goes_on, hn::ShiftLeft<6>(point) | (next & splat32(0x3F)), point);
    size = select(goes_on, splat32(i + 1), size);
  }
  point = select(size == wanted, point, splat32(kFault | kReplacementCharacter));
  return select(has(cell, kText), without(cell, 0xFF) | hn::ShiftLeft<kSpareShift>(size) | point,
                cell);
}

OTRO_INLINE V32 widths_of(V32 cells) {
  const V32 point = when(has(cells, kText), cells & splat32(kPayload));
  return unless(cells == splat32(0), splat32(1) + one_if_above(point, 0x7F) +
                                         one_if_above(point, 0x7FF) + one_if_above(point, 0xFFFF));
}

}  // namespace

OTRO_KERNEL(DecodeUtf8) {
  for (size_t i = 0; i < size; i += kLanes32) store(read_characters(bytes + i), characters + i);
  for (size_t end = round_up(size, kLanes32); end > 0; end -= kLanes32) {
    Word* at = characters + end - kLanes32;
    V32 cell = load(at);
    OTRO_UNROLL
    for (uint32_t back = 1; back < 4; ++back) {
      const V32 earlier_size = hn::ShiftRight<kSpareShift>(load(at - back)) & splat32(kSpareMask);
      cell = unless(exceeds(earlier_size, splat32(back)), cell);
    }
    store(cell, at);
  }
}

OTRO_KERNEL(FindFirstFault) {
  V32 first = splat32(kNoFault);
  for (size_t i = 0; i < size; i += kLanes32) {
    first = hn::Min(first, select(has(load(cells + i), kFault), positions_from(i), first));
  }
  *position = first_lane(hn::MinOfLanes(hn::ScalableTag<uint32_t>(), first));
}

OTRO_KERNEL(MeasureUtf8) {
  for (size_t i = 0; i < size; i += kLanes32) store(widths_of(load(characters + i)), widths + i);
}

OTRO_KERNEL(EncodeUtf8) {
  for (size_t end = round_up(size, kLanes32); end > 0; end -= kLanes32) {
    Word* at = cells + end - kLanes32;
    V32 source = load(at);
    V32 index = splat32(0);  // Of this byte in its character.
    OTRO_UNROLL
    for (uint32_t back = 1; back < 4; ++back) {
      const auto is_hole = source == splat32(0);
      source = select(is_hole, load(at - back), source);
      index = select(is_hole, splat32(back), index);
    }
    const V32 width = widths_of(source);
    const V32 shift = ((width - index - splat32(1)) & splat32(3)) * splat32(6);
    const V32 bits = (source & splat32(kPayload)) >> shift;
    const V32 lead = unless(width == splat32(1), (splat32(0xF00) >> width) & splat32(0xFF)) | bits;
    const V32 byte = select(index == splat32(0), lead | (source & splat32(kCut)),
                            splat32(0x80) | (bits & splat32(0x3F)));
    const V32 cell = select(has(source, kText), byte | splat32(kText), source);
    const auto fits = positions_from(end - kLanes32) < splat32(static_cast<uint32_t>(size));
    store(when(both(exceeds(width, index), fits), cell), at);
  }
}

}  // namespace otro::text
