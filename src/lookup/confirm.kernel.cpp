#include "ct/vector.h"
#include "lookup/candidate_kernels.h"

namespace otro::lookup {

using namespace ct;

namespace {

// The sightings of the two halves that each record names.
struct SeenHalves {
  V8 longer[kSlotPlanes];
  V8 shorter[kSlotPlanes];
  V8 prefix_number[2];
};

OTRO_INLINE SeenHalves look_at_halves(const Confirm& job, V8 suffix_length, size_t at) {
  const V8 miss = splat8(kMiss);
  SeenHalves seen = {{miss, miss}, {miss, miss}, {miss, miss}};
  const size_t here = Sightings::kBlockStart + at;
  const auto look = [&](uint32_t lengths, V8(&prefix_slot)[2], V8(&suffix_slot)[2]) OTRO_INLINED {
    for (; lengths != 0; lengths &= lengths - 1) {
      const auto length = static_cast<size_t>(__builtin_ctz(lengths));
      const auto splits_here = suffix_length == splat8(length);
      const auto take = [&](const Byte* from, V8& to)
                            OTRO_INLINED { to = select(splits_here, load(from), to); };
      const auto& prefix = job.sightings[job.length - length].planes;
      const auto& suffix = job.sightings[length].planes;
      OTRO_UNROLL
      for (size_t i = 0; i < 2; ++i) {
        take(prefix[Sightings::kSlotLow + i] + here - length, prefix_slot[i]);
        take(prefix[Sightings::kNumberLow + i] + here - length, seen.prefix_number[i]);
        take(suffix[Sightings::kSlotLow + i] + here, suffix_slot[i]);
      }
    }
  };
  const uint32_t up_to_half = (2U << job.length / 2) - 1;
  look(job.suffix_lengths & up_to_half, seen.longer, seen.shorter);
  look(job.suffix_lengths & ~up_to_half, seen.shorter, seen.longer);
  return seen;
}

OTRO_INLINE void confirm_vector(const Confirm& job, size_t at) {
  const auto record = [&](size_t plane) OTRO_INLINED { return load(job.records[plane] + at); };
  const V8 zero = splat8(0);
  const V8 length = splat8(job.length);
  const V8 suffix_length = hn::AndNot(splat8(kWholePieceOnly), record(kSuffixLength));
  const SeenHalves seen = look_at_halves(job, suffix_length, at);

  const V8 wrong_halves =
      (seen.longer[0] ^ record(kLongHalfLow)) | (seen.longer[1] ^ record(kLongHalfHigh)) |
      (seen.shorter[0] ^ record(kShortHalfLow)) | (seen.shorter[1] ^ record(kShortHalfHigh));
  const V8 past_piece = hn::SaturatedSub(length, load(job.reach + at));
  const auto is_sighted = ((job.length > 1 ? wrong_halves : zero) | past_piece) == zero;
  const V8 part_of_piece = unless(load(job.whole + at) == length, splat8(kWholePieceOnly));
  const auto counts = both(is_sighted, (record(kSuffixLength) & part_of_piece) == zero);
  const V8 number_low = when(counts, record(kNumberLow));
  const V8 number_high = when(counts, record(kNumberHigh));

  auto& sightings = job.sightings[job.length].planes;
  const size_t here = Sightings::kBlockStart + at;
  store(record(kRecordPlanes), sightings[Sightings::kSlotLow] + here);
  store(select(is_sighted, record(kRecordPlanes + 1), splat8(kMiss)),
        sightings[Sightings::kSlotHigh] + here);
  store(number_low, sightings[Sightings::kNumberLow] + here);
  store(number_high, sightings[Sightings::kNumberHigh] + here);

  auto& out = job.candidates->planes;
  store(number_low, out[Candidates::kNumberLow] + at);
  store(number_high, out[Candidates::kNumberHigh] + at);
  store(record(kExtraLow), out[Candidates::kExtraLow] + at);
  store(record(kExtraHigh), out[Candidates::kExtraHigh] + at);
  store(seen.prefix_number[0], out[Candidates::kPrefixNumberLow] + at);
  store(seen.prefix_number[1], out[Candidates::kPrefixNumberHigh] + at);
  store(suffix_length, out[Candidates::kSuffixLength] + at);
}

OTRO_INLINE void keep_end_of_last_block(Sightings& sightings) {
  OTRO_UNROLL
  for (Byte* plane : sightings.planes) {
    OTRO_UNROLL
    for (size_t i = 0; i < Sightings::kBlockStart; i += kLanes8) {
      store(load(plane + kBlockPositions + i), plane + i);
    }
  }
}

}  // namespace

OTRO_KERNEL(Confirm) {
  const Confirm job = *this;
  keep_end_of_last_block(job.sightings[job.length]);
  for (size_t at = 0; at < job.count; at += kLanes8) confirm_vector(job, at);
}

}  // namespace otro::lookup
