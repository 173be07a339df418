#include "oram/stash.h"

#include "ct/scan.h"
#include "ct/transpose.h"

namespace otro::oram {

using namespace ct;

namespace {

OTRO_INLINE V8 digit_table(const Byte* entries) {
  return in_register(hn::LoadDup128(hn::ScalableTag<uint8_t>(), &entries->raw));
}

// The position of the lowest set bit of each byte.
OTRO_INLINE V8 lowest_bit(V8 bits) {
  V8 position = splat8(0);
  OTRO_UNROLL
  for (size_t bit = kGroupSize; bit-- > 0;) {
    position = select(hn::TestBit(bits, splat8(size_t{1} << bit)), splat8(bit), position);
  }
  return position;
}

// Goes from the last group to the first, so that the earliest hit stays.
template <size_t kDigits>
OTRO_INLINE void find_for_vector(const FindFirstAccesses& job, size_t first) {
  V32 vectors[4];
  OTRO_UNROLL
  for (size_t i = 0; i < 4; ++i) vectors[i] = load(job.indices + first + i * kLanes32);
  swap_words_and_planes(vectors);
  V8 digits[kDigits];
  OTRO_UNROLL
  for (size_t i = 0; i < kDigits; ++i) {
    const V8 plane = as<uint8_t>(vectors[i / 2]);
    digits[i] = i % 2 == 0 ? plane & splat8(15) : hn::ShiftRight<4>(plane);
  }

  V8 hits = splat8(0);
  V8 group_low = splat8(0);
  V8 group_high = splat8(0);
  for (size_t group = job.group_count; group > 0;) {
    const size_t page = (group - 1) / 256;
    V8 page_hits = splat8(0);
    for (V8 number = splat8(group - 1); group > 256 * page; number = number - splat8(1)) {
      const Byte* tables = job.groups + --group * kDigits * kDigitValues;
      V8 found = hn::TableLookupBytes(digit_table(tables), digits[0]);
      OTRO_UNROLL
      for (size_t i = 1; i < kDigits; ++i) {
        found = found & hn::TableLookupBytes(digit_table(tables + i * kDigitValues), digits[i]);
      }
      const Mask8 misses = found == splat8(0);
      page_hits = select(misses, page_hits, found);
      group_low = select(misses, group_low, number);
    }
    hits = select(page_hits == splat8(0), hits, page_hits);
    group_high = select(page_hits == splat8(0), group_high, splat8(page));
  }

  V32 planes[] = {as<uint32_t>(lowest_bit(hits)), as<uint32_t>(group_low), as<uint32_t>(group_high),
                  splat32(0)};
  swap_words_and_planes(planes);
  OTRO_UNROLL
  for (size_t i = 0; i < 4; ++i) {
    store(hn::ShiftRight<5>(planes[i]) | (planes[i] & splat32(7)),
          job.positions + first + i * kLanes32);
  }
}

}  // namespace

OTRO_KERNEL(AppendIndices) {
  static constexpr uint8_t kValues[] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
  const hn::Full128<uint8_t> tag;
  const auto values = in_register(hn::LoadU(tag, kValues));
  for (size_t i = 0; i < count; ++i) {
    const size_t position = first_position + i;
    const auto bit = hn::Set(tag, static_cast<uint8_t>(1U << position % kGroupSize));
    Byte* table = groups + position / kGroupSize * digits * kDigitValues;
    for (unsigned digit = 0; digit < digits; ++digit, table += kDigitValues) {
      const auto wanted = hn::Set(tag, low_byte(indices[i] >> 4 * digit & 15U).raw);
      auto entries = in_register(hn::VecFromMask(tag, values == wanted)) & bit;
      if (position % kGroupSize != 0) entries = entries | in_register(hn::LoadU(tag, &table->raw));
      hn::StoreU(in_register(entries), tag, &table->raw);
    }
  }
}

OTRO_KERNEL(FindFirstAccesses) {
  const FindFirstAccesses job = *this;
  for (size_t first = 0; first < job.count; first += kLanes8) {
    if (job.digits == kMaxDigits) {
      find_for_vector<kMaxDigits>(job, first);
    } else {
      find_for_vector<kMaxDigits - 1>(job, first);
    }
  }
}

OTRO_KERNEL(AppendWords) {
  const AppendWords job = *this;
  for (size_t i = 0; i < job.count; ++i) {
    const size_t position = job.first_position + i;
    Byte* entry =
        job.table + position / kRowEntries * sizeof(Word) * kRowEntries + position % kRowEntries;
    const Word word = job.words[i];
    OTRO_UNROLL
    for (unsigned plane = 0; plane < sizeof(Word); ++plane) {
      entry[plane * kRowEntries] = low_byte(word >> 8 * plane);
    }
  }
}

}  // namespace otro::oram
