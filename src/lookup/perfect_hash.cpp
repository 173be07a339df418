#include "lookup/perfect_hash.h"

#include <absl/container/flat_hash_set.h>

#include <algorithm>
#include <bit>

#include "base/numbers.h"
#include "lookup/placement.h"

namespace otro::lookup {
namespace {

// Up to here, one pilot serves all keys, and the kernel scans for none.
constexpr size_t kSingleBucketKeys = 40;
constexpr size_t kKeysPerBucket = 3;
constexpr size_t kSlotStep = 16;
constexpr int kAttempts = 12;

Lane lane(size_t value) { return {static_cast<uint16_t>(value)}; }

bool has_twins(std::span<const StringHash<Lane>> keys) {
  absl::flat_hash_set<uint32_t> seen(keys.size());
  return !std::ranges::all_of(
      keys, [&](StringHash<Lane> key) { return seen.insert(std::bit_cast<uint32_t>(key)).second; });
}

HashedKeys from_placement(Placement placement, Lane multiplier) {
  PerfectHash hash{multiplier.value, placement.pilots[0], static_cast<uint16_t>(placement.slots)};
  if (placement.pilots.size() > 1) {
    hash.pilots =
        ct::Table(std::vector<uint64_t>(placement.pilots.begin(), placement.pilots.end()), 2);
  }
  return {std::move(hash), std::move(placement.slot_of_key)};
}

}  // namespace

std::optional<HashedKeys> find_perfect_hash(std::span<const StringHash<Lane>> keys,
                                            Lane multiplier) {
  const size_t count = keys.size();
  const bool is_small = count <= kSingleBucketKeys;
  const size_t buckets = is_small ? 1 : count / kKeysPerBucket;
  // With one pilot, the chance of no clash is about exp(-count^2 / (2 * slots)).
  size_t slots = is_small ? std::max({size_t{1}, count, count * count / 14}) : count + count / 100;
  for (int attempt = 0; attempt < kAttempts; ++attempt, slots += 1 + count / 100) {
    slots = std::min(round_up(slots, kSlotStep), kMaxSlots);
    auto placement = place(
        keys, buckets, slots, [&](StringHash<Lane> key) { return key.bucket(lane(buckets)).value; },
        [&](StringHash<Lane> key, uint16_t pilot) {
          return key.slot({pilot}, multiplier, lane(slots)).value;
        });
    if (placement) return from_placement(std::move(*placement), multiplier);
    if (attempt == 0 && has_twins(keys)) break;  // More slots would not part them.
  }
  return std::nullopt;
}

}  // namespace otro::lookup
