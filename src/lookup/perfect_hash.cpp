#include "lookup/perfect_hash.h"

#include <algorithm>
#include <utility>

#include "base/numbers.h"

namespace otro::lookup {
namespace {

// Up to here, one pilot serves all keys, and the kernel scans for none.
constexpr size_t kSingleBucketKeys = 40;
constexpr size_t kKeysPerBucket = 3;
constexpr size_t kSlotStep = 16;
constexpr int kAttempts = 12;

Lane lane(size_t value) { return {static_cast<uint16_t>(value)}; }

class Placer {
 public:
  Placer(std::span<const StringHash<Lane>> keys, Lane multiplier, size_t buckets, size_t slots)
      : keys_(keys), multiplier_(multiplier), taken_(slots) {
    hash_ = {std::vector<uint16_t>(buckets), std::vector<uint16_t>(keys.size()), slots};
  }

  // Largest bucket first, while there is most room.
  std::optional<PerfectHash> place_all() {
    std::vector<uint32_t> sizes(hash_.pilots.size());
    for (size_t key = 0; key < keys_.size(); ++key) ++sizes[bucket_of(key)];
    std::vector<uint64_t> order(keys_.size());
    for (size_t key = 0; key < keys_.size(); ++key) {
      order[key] = uint64_t{~sizes[bucket_of(key)]} << 32 | bucket_of(key) << 16 | key;
    }
    std::ranges::sort(order);
    std::vector<uint16_t> members;
    for (const uint64_t entry : order) {
      members.push_back(static_cast<uint16_t>(entry));
      if (members.size() < sizes[bucket_of(members[0])]) continue;
      if (!place_bucket(members)) return std::nullopt;
      members.clear();
    }
    return std::move(hash_);
  }

 private:
  size_t bucket_of(size_t key) const { return keys_[key].bucket(lane(hash_.pilots.size())).value; }
  uint16_t slot_of(size_t key, size_t pilot) const {
    return keys_[key].slot(lane(pilot), multiplier_, lane(hash_.slots)).value;
  }

  bool place_bucket(std::span<const uint16_t> members) {
    for (size_t pilot = 0; pilot <= UINT16_MAX; ++pilot) {
      // One branch for the whole bucket: nearly every pilot fails here, predictably.
      uint8_t clashes = 0;
      for (const uint16_t key : members) clashes |= taken_[slot_of(key, pilot)];
      if (clashes == 0 && claim_slots(members, pilot)) {
        hash_.pilots[bucket_of(members[0])] = static_cast<uint16_t>(pilot);
        return true;
      }
    }
    return false;
  }

  bool claim_slots(std::span<const uint16_t> members, size_t pilot) {
    for (size_t i = 0; i < members.size(); ++i) {
      const uint16_t slot = hash_.slot_of_key[members[i]] = slot_of(members[i], pilot);
      if (std::exchange(taken_[slot], 1) != 0) {
        while (i-- > 0) taken_[hash_.slot_of_key[members[i]]] = 0;
        return false;
      }
    }
    return true;
  }

  std::span<const StringHash<Lane>> keys_;
  Lane multiplier_;
  std::vector<uint8_t> taken_;
  PerfectHash hash_;
};

}  // namespace

std::optional<PerfectHash> find_perfect_hash(std::span<const StringHash<Lane>> keys,
                                             Lane multiplier) {
  const size_t count = keys.size();
  const bool is_small = count <= kSingleBucketKeys;
  const size_t buckets = is_small ? 1 : count / kKeysPerBucket;
  // With one pilot, the chance of no clash is about exp(-count^2 / (2 * slots)).
  size_t slots = is_small ? std::max(count, count * count / 14) : count + count / 100;
  for (int attempt = 0; attempt < kAttempts; ++attempt, slots += 1 + count / 100) {
    slots = std::min(round_up(slots, kSlotStep), kMaxSlots);
    if (auto hash = Placer(keys, multiplier, buckets, slots).place_all()) return hash;
  }
  return std::nullopt;
}

}  // namespace otro::lookup
