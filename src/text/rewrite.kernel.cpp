#include "text/rewrite.h"

#include "text/cell_vector.h"

namespace otro::text {
namespace {

OTRO_INLINE auto marker_starts(const Word* at) {
  const auto byte_is = [&](size_t i) OTRO_INLINED {
    return bits_are(load(at + i), kText | 0xFF,
                    kText | static_cast<uint8_t>(model::kSpaceMarker[i]));
  };
  return both(byte_is(0), both(byte_is(1), byte_is(2)));
}

}  // namespace

OTRO_KERNEL(MarkPieceStarts) {
  for (size_t i = 0; i < size; i += kLanes32) {
    V32 difference = splat32(unless_present.size == 0 ? 1 : 0);
    for (size_t k = 0; k < unless_present.size; ++k) {
      difference = difference | (load(cells + i + k) ^ splat32(unless_present.bytes[k]));
    }
    const V32 cell = load(cells + i);
    const auto starts = both(has(cell, kCut), positions_from(i) < splat32(position_limit));
    const V32 mark = unless(bits_are(difference, 0xFF, 0), when(starts, splat32(kMarked)));
    store(cell | mark, cells + i);
  }
}

OTRO_KERNEL(MarkMatches) {
  for (size_t i = 0; i < size; i += kLanes32) {
    const V32 cell = load(cells + i);
    const V32 match = when(has(cell, kText), load(matches + i));
    const V32 first =
        when(has(match, Matcher::kBegins), (cell | splat32(kMarked)) & splat32(kept_bits));
    store(select(bits_are(match, Matcher::kInside, 0), cell, first), cells + i);
  }
}

OTRO_KERNEL(MeasureMarked) {
  for (size_t i = 0; i < size; i += kLanes32) {
    const V32 cell = load(cells + i);
    store(select(has(cell, kMarked), splat32(marked_width), hn::Min(cell, splat32(1))), widths + i);
  }
}

OTRO_KERNEL(FillMarked) {
  for (size_t end = round_up(size, kLanes32); end > 0; end -= kLanes32) {
    Word* at = cells + end - kLanes32;
    V32 cell = load(at);
    for (size_t k = 0; k < width; ++k) {
      const V32 source = load(at - k);
      const V32 byte = k < text.size ? splat32(text.bytes[k]) : source & splat32(0xFF);
      const V32 flags = source & splat32(k == 0 ? kText | kCut : kText);
      cell = select(has(source, kMarked), flags | byte, cell);
    }
    store(cell, at);
  }
}

OTRO_KERNEL(ContractMarkers) {
  // The first pass only marks, because a marker may straddle two vectors.
  for (size_t i = 0; i < size; i += kLanes32) {
    store(load(cells + i) | when(marker_starts(cells + i), splat32(kMarked)), cells + i);
  }
  for (size_t end = round_up(size, kLanes32); end > 0; end -= kLanes32) {
    Word* at = cells + end - kLanes32;
    const V32 cell = load(at);
    const V32 space = without(cell, kMarked | 0xFF) | splat32(' ');
    const auto is_rest = has(load(at - 1) | load(at - 2), kMarked);
    store(unless(is_rest, select(has(cell, kMarked), space, cell)), at);
  }
}

}  // namespace otro::text
