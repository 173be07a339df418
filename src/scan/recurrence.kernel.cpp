#include "ct/permute.h"
#include "ct/transpose.h"
#include "scan/kernels.h"

namespace otro::scan {

using namespace ct;
using lookup::Candidates;

namespace {

// The low and high plane of a field, for one lane.
template <Field kField>
OTRO_INLINE void load_field(const Candidates& lane, size_t at, V8& low, V8& high) {
  if constexpr (kField == kHistoryIndex) {
    const V8 back = load(lane.planes[Candidates::kSuffixLength] + at) - splat8(2);
    low = back + back;
    high = low + splat8(1);
  } else {
    low = load(lane.planes[2 * kField] + at);
    high = load(lane.planes[2 * kField + 1] + at);
  }
}

// From a vector of positions for each of kLanes16 lanes, to a vector of lanes for each position.
template <Field kField>
OTRO_INLINE void turn_field(const Candidates* lanes, size_t at, Half* turned) {
  const auto row = [&](size_t block, size_t i) OTRO_INLINED {
    return turned + (block * kBlockBytes + i) * FindLastTokens::kTurnedStride +
           kField * kGroupLanes;
  };
  for (size_t block = 0; block < kBlocks; ++block) {
    V8 planes[kBlockBytes];
    OTRO_UNROLL
    for (size_t i = 0; i < kBlockBytes; i += 2) {
      load_field<kField>(lanes[(block * kBlockBytes + i) / 2], at, planes[i], planes[i + 1]);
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
  return as<uint16_t>(permute_bytes(reinterpret_cast<const Byte*>(history), 2 * longest_suffix - 2,
                                    as<uint8_t>(indices)));
}

// What a position knows of those before it.
struct Past {
  const Half* history;
  V16 newest;  // In every lane.
};

// The numbers of the candidates that form, and zero for the others.
OTRO_INLINE V16 formed(const Half* fields, const Past& past, size_t longest_suffix) {
  const auto field = [&](Field which) OTRO_INLINED { return load(fields + which * kGroupLanes); };
  const V16 indices = field(kHistoryIndex);
  const V16 before_suffix = select(indices == splat16(history_index(1)), past.newest,
                                   from_history(past.history, indices, longest_suffix));
  return unless(before_suffix - field(kPrefixNumber) > field(kSpan), field(kNumber));
}

// Also notes the length of the longest that forms.
OTRO_INLINE V16 formed_pinned(const FindLastTokens& job, const Past& past, size_t at) {
  const auto lanes_of = [](const uint16_t* numbers)
                            OTRO_INLINED { return reinterpret_cast<const Half*>(numbers); };
  const V16 match = splat_half(job.longest_matches[0][at] | job.longest_matches[1][at] << 8);
  V16 best = splat16(0);
  V16 length = splat16(0);
  for (const PinnedLanes* group = job.pinned; group < job.pinned + job.pinned_groups; ++group) {
    OTRO_UNROLL
    for (size_t lane = 0; lane < kGroupLanes; lane += kLanes16) {
      const auto is_absent = match - load(lanes_of(group->first_matches + lane)) >
                             load(lanes_of(group->match_spans + lane));
      const V16 numbers = unless(is_absent, formed(lanes_of(group->fields[0] + lane), past,
                                                   job.longest_suffixes.of_pinned));
      best = hn::Max(best, numbers);
      length =
          hn::Max(length, unless(numbers == splat16(0), load(lanes_of(group->lengths + lane))));
    }
  }
  job.last_tokens[kLength][at] = low_byte(first_lane(max_of_lanes(length)));
  return best;
}

// The candidates that form all lie on one path of the forest, so the longest has the highest
// number.
OTRO_INLINE V16 last_token(const FindLastTokens& job, const Half* fields, const Past& past,
                           size_t at) {
  // Opaque, or Clang chooses between their addresses, which the static audit does not follow.
  const size_t of_short = opaque(job.longest_suffixes.of_short);
  const size_t of_any = opaque(job.longest_suffixes.of_any);
  V16 best = job.pinned_groups > 0 ? formed_pinned(job, past, at) : splat16(0);
  OTRO_UNROLL
  for (size_t lane = 0; lane < kGroupLanes; lane += kLanes16) {
    if (lane > 0 && lane >= job.lanes) break;
    const bool is_short = HWY_MIN(lane + kLanes16, job.lanes) <= job.short_lanes;
    best = hn::Max(best, formed(fields + lane, past, is_short ? of_short : of_any));
  }
  return max_of_lanes(best);
}

// Where no candidate has the number, the byte falls back on its own.
OTRO_INLINE void find_lengths(const FindLastTokens& job, size_t at) {
  const V8 low = load(job.last_tokens[kNumberLow] + at);
  const V8 high = load(job.last_tokens[kNumberHigh] + at);
  V8 length = load(job.last_tokens[kLength] + at);
  for (size_t lane = 0; lane < job.lanes; ++lane) {
    const auto& planes = job.candidates[lane].planes;
    const V8 difference = (load(planes[Candidates::kNumberLow] + at) ^ low) |
                          (load(planes[Candidates::kNumberHigh] + at) ^ high);
    length = select(difference == splat8(0), load(planes[Candidates::kLength] + at), length);
  }
  store(select((low | high) == splat8(0), splat8(1), length), job.last_tokens[kLength] + at);
}

}  // namespace

OTRO_KERNEL(FindLastTokens) {
  const FindLastTokens job = *this;
  V16 newest = splat_half(job.history[1]);
  for (size_t at = 0; at < job.count; at += kLanes8) {
    for (size_t lane = 0; lane < job.lanes; lane += kLanes16) {
      turn_field<kNumber>(job.candidates + lane, at, job.turned + lane);
      turn_field<kSpan>(job.candidates + lane, at, job.turned + lane);
      turn_field<kPrefixNumber>(job.candidates + lane, at, job.turned + lane);
      turn_field<kHistoryIndex>(job.candidates + lane, at, job.turned + lane);
    }
    for (size_t i = at; i < HWY_MIN(at + kLanes8, job.count); ++i) {
      newest =
          last_token(job, job.turned + (i - at) * kTurnedStride, {job.history - i + 2, newest}, i);
      const Half number = first_lane(newest);
      *(job.history - i) = number;
      job.last_tokens[kNumberLow][i] = low_byte(number);
      job.last_tokens[kNumberHigh][i] = low_byte(number >> 8);
    }
    find_lengths(job, at);
  }
}

}  // namespace otro::scan
