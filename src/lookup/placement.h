// Finds a perfect hash: keys fall into buckets, and each bucket gets a pilot that sends its keys to
// free slots.
#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "base/buckets.h"

namespace otro::lookup {

struct Placement {
  std::vector<uint16_t> pilots;
  std::vector<uint32_t> slot_of_key;
  size_t slots = 0;
};

// Nothing, if some bucket has no pilot that works.
template <class Key, class BucketOf, class SlotOf>
std::optional<Placement> place(std::span<const Key> keys, size_t bucket_count, size_t slots,
                               BucketOf bucket_of, SlotOf slot_of) {
  Placement result{std::vector<uint16_t>(bucket_count), std::vector<uint32_t>(keys.size()), slots};
  std::ranges::transform(keys, result.slot_of_key.begin(), bucket_of);
  const Buckets buckets(result.slot_of_key, bucket_count);
  std::vector<uint8_t> taken(slots);

  const auto claim_slots = [&](std::span<const uint32_t> members, uint16_t pilot) {
    // One branch for the whole bucket: nearly every pilot fails here, predictably.
    uint8_t clashes = 0;
    for (const uint32_t key : members) clashes |= taken[slot_of(keys[key], pilot)];
    for (size_t i = 0; clashes == 0 && i < members.size(); ++i) {
      const uint32_t slot = result.slot_of_key[members[i]] = slot_of(keys[members[i]], pilot);
      clashes = std::exchange(taken[slot], 1);
      for (size_t j = 0; clashes != 0 && j < i; ++j) taken[result.slot_of_key[members[j]]] = 0;
    }
    return clashes == 0;
  };
  for (const uint32_t bucket : buckets.largest_first()) {
    uint16_t& pilot = result.pilots[bucket];
    while (!claim_slots(buckets.keys_of(bucket), pilot)) {
      if (++pilot == 0) return std::nullopt;
    }
  }
  return result;
}

}  // namespace otro::lookup
