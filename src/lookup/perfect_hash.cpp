#include "lookup/perfect_hash.h"

#include <algorithm>

#include "base/numbers.h"

namespace otro::lookup {
namespace {

// Up to here, one pilot serves all keys, and the kernel scans for none.
constexpr size_t kSingleBucketKeys = 40;
constexpr size_t kKeysPerBucket = 3;
constexpr size_t kSlotStep = 16;
constexpr int kAttempts = 12;

Lane lane(size_t value) { return {static_cast<uint16_t>(value)}; }

}  // namespace

std::optional<Placement> find_perfect_hash(std::span<const StringHash<Lane>> keys,
                                           Lane multiplier) {
  const size_t count = keys.size();
  const bool is_small = count <= kSingleBucketKeys;
  const size_t buckets = is_small ? 1 : count / kKeysPerBucket;
  // With one pilot, the chance of no clash is about exp(-count^2 / (2 * slots)).
  size_t slots = is_small ? std::max(count, count * count / 14) : count + count / 100;
  for (int attempt = 0; attempt < kAttempts; ++attempt, slots += 1 + count / 100) {
    slots = std::min(round_up(slots, kSlotStep), kMaxSlots);
    auto placement = place(
        keys, buckets, slots, [&](StringHash<Lane> key) { return key.bucket(lane(buckets)).value; },
        [&](StringHash<Lane> key, uint16_t pilot) {
          return key.slot({pilot}, multiplier, lane(slots)).value;
        });
    if (placement) return placement;
  }
  return std::nullopt;
}

}  // namespace otro::lookup
