#include "text/splitter.h"

#include "text/cell_vector.h"

namespace otro::text {

OTRO_KERNEL(CutSegments) {
  // Every condition here is 0 or 1.
  const V32 one = splat32(1);
  const auto is_inside = [&](V32 match) OTRO_INLINED {
    return hn::Min(match & splat32(Matcher::kInside), one);
  };
  for (size_t i = 0; i < size; i += kLanes32) {
    const V32 cell = load(cells + i);
    const V32 match = load(matches + i);
    const V32 inside = is_inside(match);
    const V32 was_inside = is_inside(load(matches + i - 1));
    const V32 starts_segment =
        select(has(match, Matcher::kBegins), one, hn::AndNot(inside, was_inside));
    const V32 delimiter = inside ^ splat32(invert);
    const V32 situation = hn::ShiftLeft<1>(was_inside ^ splat32(invert)) | delimiter;
    const V32 cut = when(has(starts_segment & (splat32(cut_rule) >> situation), 1), splat32(kCut));
    const V32 text = unless(has(delimiter & splat32(remove_delimiters), 1), cell | cut);
    store(select(has(cell, kText), text, cell), cells + i);
  }
}

}  // namespace otro::text
