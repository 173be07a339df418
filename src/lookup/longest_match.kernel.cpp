#include "lookup/longest_match.h"

#include "lookup/slot_vector.h"

namespace otro::lookup {
namespace {

// `differences` are zero where the text ends in the string of that slot.
template <size_t kWays>
OTRO_INLINE void search_group(const PhraseSearch& search, size_t first, Slots (&slots)[kWays],
                              V8 (&differences)[kWays]) {
  const auto key = [&](size_t way, size_t plane) OTRO_INLINED {
    const size_t back = plane < 2 ? search.first_part_back : 0;
    return load(search.names[plane % 2] + first + way * kLanes8 - back);
  };
  const auto hashes_of = [&](size_t way) OTRO_INLINED {
    const Halves a = join_planes(key(way, 0), key(way, 1));
    const Halves b = join_planes(key(way, 2), key(way, 3));
    const V16 multiplier = splat16(search.hash.multiplier);
    return Hashes{StringHash<V16>::of_pair(a.even, b.even, multiplier),
                  StringHash<V16>::of_pair(a.odd, b.odd, multiplier)};
  };
  find_slots(search.hash, hashes_of, slots);
  V8 keys[kWays][4];
  read_slots(search.keys, slots, keys);
  OTRO_UNROLL
  for (size_t way = 0; way < kWays; ++way) {
    differences[way] = splat8(0);
    OTRO_UNROLL
    for (size_t i = 0; i < 4; ++i) differences[way] |= keys[way][i] ^ key(way, i);
  }
}

template <size_t kWays>
OTRO_INLINE void name_group(const NameParts& job, Ways<kWays> /*ways*/, size_t first) {
  Slots slots[kWays];
  V8 differences[kWays];
  search_group(job.search, first, slots, differences);
  OTRO_UNROLL
  for (size_t way = 0; way < kWays; ++way) {
    const size_t at = first + way * kLanes8;
    store(slots[way].low, job.names[0] + at);
    store(select(differences[way] == splat8(0), slots[way].high, splat8(kMiss)), job.names[1] + at);
  }
}

template <size_t kPlanes, size_t kWays>
OTRO_INLINE void keep_group(const KeepLongest& job, Ways<kWays> /*ways*/, size_t first) {
  Slots slots[kWays];
  V8 differences[kWays];
  search_group(job.search, first, slots, differences);
  V8 values[kWays][kPlanes];
  read_slots(job.values, slots, values);
  const V8 length = splat8(job.length);
  OTRO_UNROLL
  for (size_t way = 0; way < kWays; ++way) {
    const size_t at = first + way * kLanes8;
    const V8 extent = load(job.extents + at);
    const V8 misfit = job.must_fill_extent ? length ^ extent : hn::SaturatedSub(length, extent);
    const V8 longest = load(job.longest[LongestMatches::kLength] + at);
    const auto wins = (differences[way] | misfit | hn::SaturatedSub(longest, length)) == splat8(0);
    store(select(wins, length, longest), job.longest[LongestMatches::kLength] + at);
    OTRO_UNROLL
    for (size_t i = 0; i < kPlanes; ++i) {
      Byte* value = job.longest[LongestMatches::kValue + i] + at;
      store(select(wins, values[way][i], load(value)), value);
    }
  }
}

}  // namespace

OTRO_KERNEL(NameParts) {
  const NameParts job = *this;
  in_scan_groups(job.search.count,
                 [&](auto ways, size_t first) OTRO_INLINED { name_group(job, ways, first); });
}

OTRO_KERNEL(KeepLongest) {
  const KeepLongest job = *this;
  in_scan_groups(job.search.count, [&](auto ways, size_t first) OTRO_INLINED {
    job.value_planes == 2 ? keep_group<2>(job, ways, first) : keep_group<4>(job, ways, first);
  });
}

}  // namespace otro::lookup
