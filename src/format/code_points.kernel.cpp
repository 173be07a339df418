#include "format/code_points.h"

#include "ct/vector.h"

namespace otro::format {

using namespace ct;

OTRO_KERNEL(WidenCharacters) {
  const WidenCharacters job = *this;
  const auto widen = [&](const auto* from) OTRO_INLINED {
    for (size_t i = 0; i < job.count; ++i) job.cells[i] = from[i] | text::kText;
  };
  if (job.width == 1) widen(static_cast<const Byte*>(job.characters));
  if (job.width == 2) widen(static_cast<const Half*>(job.characters));
  if (job.width == 4) widen(static_cast<const Word*>(job.characters));
}

OTRO_KERNEL(NarrowCharacters) {
  const NarrowCharacters job = *this;
  const auto narrow = [&](auto* to, auto cut) OTRO_INLINED {
    for (size_t i = 0; i < job.count; ++i) to[i] = cut(job.cells[i] & text::kPayload);
  };
  if (job.width == 1)
    narrow(static_cast<Byte*>(job.characters), [](Word a) OTRO_INLINED { return low_byte(a); });
  if (job.width == 2)
    narrow(static_cast<Half*>(job.characters), [](Word a) OTRO_INLINED { return low_half(a); });
  if (job.width == 4)
    narrow(static_cast<Word*>(job.characters), [](Word a) OTRO_INLINED { return a; });
}

OTRO_KERNEL(FindBound) {
  Word all = 0;
  for (size_t i = 0; i < count; ++i) all = all | (cells[i] & text::kPayload);
  *bound = 0x7FU | when(all > 0x7FU, 0xFFU) | when(all > 0xFFU, 0xFFFFU) |
           when(all > 0xFFFFU, 0x10FFFFU);
}

}  // namespace otro::format
