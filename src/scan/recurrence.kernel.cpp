#include "ct/scan.h"
#include "ct/transpose.h"
#include "scan/kernels.h"

namespace otro::scan {

using namespace ct;
using lookup::Candidates;

namespace {

// The history in memory starts two positions back, so that no step waits for the store before it.
// A suffix of one byte then has this index, and takes the newest number from a register.
constexpr uint16_t kNewestIndex = 0xFFFE;

// The low and high plane of a field, for one level.
template <Field kField>
OTRO_INLINE void load_field(const Candidates& level, size_t at, V8& low, V8& high) {
  if constexpr (kField == kHistoryIndex) {
    const V8 back = load(level.planes[Candidates::kSuffixLength] + at) - splat8(2);
    low = back + back;
    high = low + splat8(1);
  } else {
    low = load(level.planes[2 * kField] + at);
    high = load(level.planes[2 * kField + 1] + at);
  }
}

// From a vector of positions for each of kLanes16 levels, to a vector of levels for each position.
template <Field kField>
OTRO_INLINE void turn_field(const Candidates* levels, size_t at, Half* turned, size_t stride) {
  const auto row = [&](size_t block, size_t i) OTRO_INLINED {
    return turned + (block * kBlockBytes + i) * stride + kField * kLanes16;
  };
  for (size_t block = 0; block < kBlocks; ++block) {
    V8 planes[kBlockBytes];
    OTRO_UNROLL
    for (size_t i = 0; i < kBlockBytes; i += 2) {
      load_field<kField>(levels[(block * kBlockBytes + i) / 2], at, planes[i], planes[i + 1]);
    }
    transpose_within_blocks(planes);
    OTRO_UNROLL
    for (size_t i = 0; i < kBlockBytes; ++i) store(as<uint16_t>(planes[i]), row(block, i));
  }
  for (size_t i = 0; i < kBlockBytes; ++i) {
    V8 vectors[kBlocks];
    OTRO_UNROLL
    for (size_t block = 0; block < kBlocks; ++block)
      vectors[block] = as<uint8_t>(load(row(block, i)));
    transpose_blocks(vectors);
    OTRO_UNROLL
    for (size_t block = 0; block < kBlocks; ++block) {
      store(as<uint16_t>(vectors[block]), row(block, i));
    }
  }
}

OTRO_INLINE V16 from_history(const Half* history, V16 indices, size_t longest_suffix) {
  const auto* bytes = reinterpret_cast<const Byte*>(history);
  const V8 column = as<uint8_t>(indices) & splat8(0x7F);
  const V8 recent = permute_row(bytes, column, 2 * longest_suffix);
  if (2 * longest_suffix <= kRowEntries + 2) return as<uint16_t>(recent);
  const V8 older = permute_row(bytes + kRowEntries, column, 2 * longest_suffix - kRowEntries);
  return as<uint16_t>(select(column == as<uint8_t>(indices), recent, older));
}

// Returns the number of the last token in every lane. The candidates that form all lie on one path
// of the forest, so the longest has the highest number.
OTRO_INLINE V16 last_token(const FindLastTokens& job, const Half* fields, const Half* history,
                           V16 newest) {
  V16 best = splat16(0);
  for (size_t level = 0; level < job.levels; level += kLanes16, fields += kFields * kLanes16) {
    const auto field = [&](Field which) OTRO_INLINED { return load(fields + which * kLanes16); };
    const size_t longest_suffix = job.longest_suffixes[HWY_MIN(level + kLanes16, job.levels) - 1];
    const V16 indices = field(kHistoryIndex);
    const V16 before_suffix = select(indices == splat16(kNewestIndex), newest,
                                     from_history(history, indices, longest_suffix));
    const auto fails = before_suffix - field(kPrefixNumber) > field(kSpan);
    best = hn::Max(best, unless(fails, field(kNumber)));
  }
  return max_of_lanes(best);
}

// Where no candidate has the number, the byte falls back on its own.
OTRO_INLINE void find_lengths(const FindLastTokens& job, size_t at) {
  const V8 low = load(job.last_tokens[kNumberLow] + at);
  const V8 high = load(job.last_tokens[kNumberHigh] + at);
  V8 length = splat8(1);
  for (size_t level = 1; level < job.levels; ++level) {
    const auto& planes = job.candidates[level].planes;
    const V8 difference = (load(planes[Candidates::kNumberLow] + at) ^ low) |
                          (load(planes[Candidates::kNumberHigh] + at) ^ high);
    length = select(difference == splat8(0), splat8(job.lengths[level]), length);
  }
  store(select((low | high) == splat8(0), splat8(1), length), job.last_tokens[kLength] + at);
}

}  // namespace

OTRO_KERNEL(FindLastTokens) {
  const size_t stride = turned_stride(levels);
  V16 newest = as<uint16_t>(splat32(Word(history[1]) * 0x10001U));
  for (size_t at = 0; at < count; at += kLanes8) {
    for (size_t level = 0; level < levels; level += kLanes16) {
      Half* fields = turned + level * kFields;
      turn_field<kNumber>(candidates + level, at, fields, stride);
      turn_field<kSpan>(candidates + level, at, fields, stride);
      turn_field<kPrefixNumber>(candidates + level, at, fields, stride);
      turn_field<kHistoryIndex>(candidates + level, at, fields, stride);
    }
    for (size_t i = at; i < HWY_MIN(at + kLanes8, count); ++i) {
      newest = last_token(*this, turned + (i - at) * stride, history - i + 2, newest);
      const Half number = first_lane(newest);
      *(history - i) = number;
      last_tokens[kNumberLow][i] = low_byte(number);
      last_tokens[kNumberHigh][i] = low_byte(number >> 8);
    }
    find_lengths(*this, at);
  }
}

}  // namespace otro::scan
