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
    const auto is_found = differences[way] == splat8(0);
    store(select(is_found, slots[way].low, splat8(kMiss)), job.names[0] + at);
    store(select(is_found, slots[way].high, splat8(kMiss)), job.names[1] + at);
  }
}

// Zero where a phrase of that length fits.
OTRO_INLINE V8 misfit(const Keeping& keeping, V8 length, size_t at) {
  const V8 extent = load(keeping.extents + at);
  return keeping.must_fill_extent ? length ^ extent : hn::SaturatedSub(length, extent);
}

// Keeps the values in those slots, where the objections are zero.
template <size_t kPlanes, size_t kWays>
OTRO_INLINE void keep_planes(const Keeping& keeping, const Slots (&slots)[kWays],
                             const V8 (&lengths)[kWays], const V8 (&objections)[kWays],
                             size_t first) {
  V8 values[kWays][kPlanes];
  read_slots(keeping.values, slots, values);
  OTRO_UNROLL
  for (size_t way = 0; way < kWays; ++way) {
    const size_t at = first + way * kLanes8;
    const V8 longest = load(keeping.longest[LongestMatches::kLength] + at);
    const auto wins = (objections[way] | hn::SaturatedSub(longest, lengths[way])) == splat8(0);
    store(select(wins, lengths[way], longest), keeping.longest[LongestMatches::kLength] + at);
    OTRO_UNROLL
    for (size_t i = 0; i < kPlanes; ++i) {
      Byte* value = keeping.longest[LongestMatches::kValue + i] + at;
      store(select(wins, values[way][i], load(value)), value);
    }
  }
}

template <class... Arguments>
OTRO_INLINE void keep(const Keeping& keeping, const Arguments&... arguments) {
  keeping.value_planes == 2 ? keep_planes<2>(keeping, arguments...)
                            : keep_planes<4>(keeping, arguments...);
}

template <size_t kWays>
OTRO_INLINE void keep_hashed(const KeepLongest& job, Ways<kWays> /*ways*/, size_t first) {
  Slots slots[kWays];
  V8 differences[kWays];
  search_group(job.search, first, slots, differences);
  V8 lengths[kWays];
  OTRO_UNROLL
  for (size_t way = 0; way < kWays; ++way) {
    lengths[way] = splat8(job.length);
    differences[way] |= misfit(job.keeping, lengths[way], first + way * kLanes8);
  }
  keep(job.keeping, slots, lengths, differences, first);
}

// Gives each position the entry of the last listed phrase that ends there.
template <size_t kNamePlanes, size_t kWays>
OTRO_INLINE void search_list(const KeepListed& job, size_t first, V8 (&entries)[kWays]) {
  const Word* key = job.keys;
  V8 entry = splat8(0);
  for (size_t i = 0; i < job.length_count; ++i) {
    // A plain index can become a pointer that the static audit does not follow.
    const size_t phrases = job.phrase_counts[opaque(i)];
    if (phrases == 0) continue;
    const size_t length = job.shortest + i;
    V8 names[kWays][2][kNamePlanes];
    V8 found[kWays];
    OTRO_UNROLL
    for (size_t way = 0; way < kWays; ++way) {
      found[way] = splat8(0);
      OTRO_UNROLL
      for (size_t plane = 0; plane < kNamePlanes; ++plane) {
        const Byte* last_part = job.names[plane] + first + way * kLanes8;
        names[way][0][plane] = load(last_part - (length - job.part_size));
        names[way][1][plane] = load(last_part);
      }
    }
    for (const Word* end = key + 4 * phrases; key < end; key += 4) {
      entry += splat8(1);
      OTRO_UNROLL
      for (size_t way = 0; way < kWays; ++way) {
        const auto agree = [&](size_t plane) OTRO_INLINED {
          return both(names[way][0][plane] == in_register(as<uint8_t>(splat32(key[plane]))),
                      names[way][1][plane] == in_register(as<uint8_t>(splat32(key[2 + plane]))));
        };
        found[way] = select(kNamePlanes == 1 ? agree(0) : both(agree(0), agree(kNamePlanes - 1)),
                            entry, found[way]);
      }
    }
    OTRO_UNROLL
    for (size_t way = 0; way < kWays; ++way) {
      const auto fits = misfit(job.keeping, splat8(length), first + way * kLanes8) == splat8(0);
      entries[way] = hn::Max(entries[way], when(fits, found[way]));
    }
  }
}

template <size_t kWays>
OTRO_INLINE void keep_listed(const KeepListed& job, Ways<kWays> /*ways*/, size_t first) {
  V8 entries[kWays];
  V8 zeros[kWays];
  OTRO_UNROLL
  for (size_t way = 0; way < kWays; ++way) entries[way] = zeros[way] = splat8(0);
  job.name_planes == 1 ? search_list<1>(job, first, entries) : search_list<2>(job, first, entries);
  Slots slots[kWays];
  V8 lengths[kWays];
  OTRO_UNROLL
  for (size_t way = 0; way < kWays; ++way) {
    V8 length[1];
    read_first_row(job.lengths, entries[way], length);
    slots[way] = {entries[way], splat8(0)};
    lengths[way] = length[0];
  }
  keep(job.keeping, slots, lengths, zeros, first);
}

}  // namespace

OTRO_KERNEL(NameParts) {
  const NameParts job = *this;
  in_scan_groups(job.search.count,
                 [&](auto ways, size_t first) OTRO_INLINED { name_group(job, ways, first); });
}

OTRO_KERNEL(KeepLongest) {
  const KeepLongest job = *this;
  in_scan_groups(job.search.count,
                 [&](auto ways, size_t first) OTRO_INLINED { keep_hashed(job, ways, first); });
}

OTRO_KERNEL(KeepListed) {
  in_scan_groups(count,
                 [&](auto ways, size_t first) OTRO_INLINED { keep_listed(*this, ways, first); });
}

}  // namespace otro::lookup
