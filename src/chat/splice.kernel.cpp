#include "chat/kernels.h"
#include "text/cell_vector.h"

namespace otro::chat {

using namespace ct;
using text::kText;

namespace {

constexpr uint32_t kByteOfText = kText | 0xFF;

// The letter of a byte's two-character JSON escape, or zero.
OTRO_INLINE Word escape_letter(Word byte) {
  const auto pair = [&](uint32_t plain, uint32_t letter)
                        OTRO_INLINED { return when(equal(byte, plain), letter); };
  return pair('"', '"') | pair('\\', '\\') | pair('\b', 'b') | pair('\f', 'f') | pair('\n', 'n') |
         pair('\r', 'r') | pair('\t', 't');
}

}  // namespace

OTRO_KERNEL(MarkUntrusted) {
  for (size_t i = 0; i < size; i += kLanes32) {
    const V32 cell = load(cells + i);
    store(cell | when(has(cell, kText), splat32(kUntrusted)), cells + i);
  }
}

OTRO_KERNEL(TakeMarks) {
  const TakeMarks job = *this;
  for (size_t i = 0; i < job.size; ++i) {
    job.untrusted[i] = low_byte(when(has(job.cells[i], kUntrusted), 1U));
    job.cells[i] = job.cells[i] & kByteOfText;
  }
}

OTRO_KERNEL(AnyOf) {
  Word all = 0;
  for (size_t i = 0; i < size; ++i) all = all | words[i];
  *result = unless(is_zero(all), 1U);
}

OTRO_KERNEL(AddIf) {
  const V32 mask = splat32(when(equal(*condition, wanted), UINT32_MAX));
  for (size_t i = 0; i < size; i += kLanes32) store(load(to + i) | (load(from + i) & mask), to + i);
}

OTRO_KERNEL(Strip) {
  const Strip job = *this;
  Word* stops = job.characters;
  for (size_t i = 0; i < job.size; i += kLanes32) {
    const V32 character = load(job.characters + i);
    V32 stop = character & splat32(kText);
    for (size_t k = 0; k < job.stripped_count; ++k) {
      stop = unless((character & splat32(text::kPayload)) == splat32(job.stripped[k]), stop);
    }
    store(stop, stops + i);
  }
  Mask stop;
  Mask started = Mask::from_public(!job.left);
  for (size_t i = 0; i < job.size; ++i) {
    stop = select(text::is_continuation(job.cells[i]), stop, has(stops[i], kText));
    started = started | stop;
    stops[i] = when(stop, kText);
    job.cells[i] = when(started, job.cells[i]);
  }
  started = Mask::from_public(!job.right);
  for (size_t i = job.size; i-- > 0;) {
    started = started | has(stops[i], kText);
    job.cells[i] = when(started, job.cells[i]);
  }
}

OTRO_KERNEL(FindPattern) {
  const FindPattern job = *this;
  const V32 end_bit = splat32(job.only_at_end ? kText : 0);
  for (size_t i = 0; i < job.size; i += kLanes32) {
    V32 difference = load(job.cells + i + job.pattern_size) & end_bit;
    for (size_t k = 0; k < job.pattern_size; ++k) {
      difference = difference | (load(job.cells + i + k) ^ splat32(job.pattern[k] | kText));
    }
    store(when(text::bits_are(difference, kByteOfText, 0), splat32(1)), job.matches + i);
  }
}

OTRO_KERNEL(DropOverlaps) {
  const DropOverlaps job = *this;
  Word left = 0;
  Word allowed = job.most;
  for (size_t i = 0; i < job.size; ++i) {
    const Word match = when(is_zero(left) & ~is_zero(allowed), job.matches[i]);
    allowed = allowed - match;
    job.matches[i] = match;
    left = count_down(left | match * job.pattern_size);
  }
}

OTRO_KERNEL(KeepSlice) {
  const KeepSlice job = *this;
  const auto one_if_first = [&](size_t i) OTRO_INLINED {
    return when(has(job.cells[i], kText) & ~text::is_continuation(job.cells[i]), 1U);
  };
  Word total = 0;
  for (size_t i = 0; i < job.size; ++i) total = total + one_if_first(i);
  const auto place = [&](int32_t index) OTRO_INLINED -> Word {
    return index < 0 ? total - min(total, static_cast<uint32_t>(-index))
                     : static_cast<uint32_t>(index);
  };
  const Word first = place(job.start);
  const Word end = place(job.stop);
  Word seen = 0;
  for (size_t i = 0; i < job.size; ++i) {
    seen = seen + one_if_first(i);
    job.cells[i] = when((seen > first) & (seen <= end), job.cells[i]);
  }
}

OTRO_KERNEL(KeepField) {
  const KeepField job = *this;
  Word wanted = static_cast<uint32_t>(job.index);
  if (job.index < 0) {
    wanted = wanted + 1U;
    for (size_t i = 0; i < job.size; ++i) wanted = wanted + job.matches[i];
  }
  Word field = 0;
  Word left = 0;
  for (size_t i = 0; i < job.size; ++i) {
    field = field + job.matches[i];
    left = count_down(left) | job.matches[i] * job.pattern_size;
    job.cells[i] = when(equal(field, wanted) & is_zero(left), job.cells[i]);
  }
}

OTRO_KERNEL(ReplaceMatches) {
  const ReplaceMatches job = *this;
  for (size_t i = 0; i < job.size; i += kLanes32) {
    V32 cell = load(job.cells + i);
    for (size_t k = 0; k < job.pattern_size; ++k) {
      const V32 byte = splat32(job.replacement[k]);
      const V32 written = when(has(byte, kText), byte | (cell & splat32(kUntrusted)));
      cell = select(has(load(job.matches + i - k), 1), written, cell);
    }
    store(cell, job.cells + i);
  }
}

OTRO_KERNEL(EscapeJson) {
  const EscapeJson job = *this;
  for (size_t i = 0; i < job.size; ++i) {
    const Word cell = job.cells[i];
    const Word flags = cell & (kText | kUntrusted);
    const Word byte = select(has(cell, kText), cell & 0xFFU, uint32_t{' '});
    const Word letter = escape_letter(byte);
    const Mask is_short = ~is_zero(letter);
    const Mask is_long = ~is_short & (byte < uint32_t{' '});
    const Word digit = byte & 15U;
    Word* out = job.escaped + i * kEscapedBytes;
    out[0] = select(is_short | is_long, flags | uint32_t{'\\'}, cell);
    out[1] = when(is_short | is_long, flags | letter | when(is_long, uint32_t{'u'}));
    out[2] = out[3] = when(is_long, flags | uint32_t{'0'});
    out[4] = when(is_long, flags | uint32_t{'0'} | byte >> 4);
    out[5] =
        when(is_long, flags | (digit + select(digit < 10U, uint32_t{'0'}, uint32_t{'a' - 10})));
  }
}

OTRO_KERNEL(AreSame) {
  Word difference = 0;
  for (size_t i = 0; i < size; ++i) difference = difference | (first[i] ^ second[i]);
  *result = when(is_zero(difference & kByteOfText), 1U);
}

}  // namespace otro::chat
