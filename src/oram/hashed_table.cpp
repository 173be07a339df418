#include "oram/hashed_table.h"

#include <absl/container/flat_hash_set.h>

#include "base/fail.h"
#include "ct/declassify.h"
#include "lookup/placement.h"

namespace otro::oram {
namespace {

using ct::Word;

constexpr size_t kKeysPerBucket = 3;
constexpr int kSeedsToTry = 20;

// A block has the left id, the right id and the resulting id in the low bits of its three words,
// and the rank in the top bits of the first two. An empty one is all ones.
constexpr size_t kWidth = 3;
constexpr unsigned kIdBits = 21;
constexpr unsigned kSpareBits = 32 - kIdBits;
constexpr uint32_t kIdMask = (1 << kIdBits) - 1;

// The builder runs this on public keys, and look-ups on secret ones.
struct PairHash {
  PairHash(Word left, Word right, uint64_t seed)
      : first(left + static_cast<uint32_t>(seed)), second(right) {
    second = second ^ mixed(first);  // A Feistel network, so that no two keys collide.
    first = first ^ mixed(second);
    second = second ^ mixed(first);
  }

  static Word mixed(Word value) {
    value = (value ^ value >> 16) * 0x9E3779B1U;
    return (value ^ value >> 15) * 0x85EBCA6BU;
  }
  Word bucket(size_t buckets) const { return scale(first, static_cast<uint32_t>(buckets)); }
  Word slot(Word pilot, size_t slots) const {
    return scale(mixed(second + pilot) + first, static_cast<uint32_t>(slots));
  }

  Word first;
  Word second;
};

std::vector<Entry> last_of_each_key(std::span<const Entry> entries) {
  absl::flat_hash_set<std::pair<uint32_t, uint32_t>> seen(entries.size());
  std::vector<Entry> kept;
  for (size_t i = entries.size(); i-- > 0;) {
    if (seen.emplace(entries[i].left, entries[i].right).second) kept.push_back(entries[i]);
  }
  return kept;
}

}  // namespace

BlockShape HashedEntries::shape_for(size_t entries) { return {entries + entries / 16 + 4, kWidth}; }

HashedEntries::HashedEntries(std::span<const Entry> all_entries)
    : blocks_(shape_for(all_entries.size())) {
  const std::vector<Entry> entries = last_of_each_key(all_entries);
  const size_t buckets = entries.size() / kKeysPerBucket + 1;
  const size_t slots = blocks_.count;
  std::optional<lookup::Placement> placement;
  for (int attempt = 0; !placement; ++attempt) {
    if (attempt == kSeedsToTry) fail("found no perfect hash for the merges");
    seed_ = 0x9E3779B9 * static_cast<uint64_t>(attempt);
    std::vector<PairHash> keys;
    keys.reserve(entries.size());
    for (const Entry& entry : entries) keys.emplace_back(entry.left, entry.right, seed_);
    placement = lookup::place(
        std::span<const PairHash>(keys), buckets, slots,
        [&](const PairHash& key) { return ct::to_caller(key.bucket(buckets)); },
        [&](const PairHash& key, uint16_t pilot) { return ct::to_caller(key.slot(pilot, slots)); });
  }

  pilots_ = ct::Table(std::vector<uint32_t>(placement->pilots.begin(), placement->pilots.end()));
  std::ranges::fill(blocks_.words, UINT32_MAX);
  for (size_t i = 0; i < entries.size(); ++i) {
    const auto [left, right, id, rank] = entries[i];
    Word* words = &blocks_.words[placement->slot_of_key[i]];
    words[0] = left | rank << kIdBits;
    words[slots] = right | rank >> kSpareBits << kIdBits;
    words[2 * slots] = id;
  }
}

ct::Words HashedEntries::indices_of(std::span<const LookUp> batch) const {
  ct::Words indices(batch.size());
  for (size_t i = 0; i < batch.size(); ++i) {
    indices[i] = PairHash(batch[i].left, batch[i].right, seed_).bucket(pilots_.entries);
  }
  ct::gather(pilots_, indices.data(), batch.size(), indices.data());
  for (size_t i = 0; i < batch.size(); ++i) {
    indices[i] = PairHash(batch[i].left, batch[i].right, seed_).slot(indices[i], blocks_.count);
  }
  return indices;
}

void HashedTable::look_up(std::span<LookUp> batch) {
  const size_t stride = round_up(batch.size(), ct::kVectorBytes);
  ct::Words words(kWidth * stride);
  const ct::WordPlanes blocks{words.data(), stride, kWidth};
  memory_.read(entries_.indices_of(batch).data(), batch.size(), blocks);
  for (size_t i = 0; i < batch.size(); ++i) {
    const Word difference = (blocks[0][i] ^ batch[i].left) | (blocks[1][i] ^ batch[i].right);
    const ct::Mask hit = is_zero(difference & kIdMask) & (blocks[2][i] <= kIdMask);
    const Word rank = blocks[0][i] >> kIdBits | blocks[1][i] >> kIdBits << kSpareBits;
    batch[i].id = when(hit, blocks[2][i]);
    batch[i].rank = select(hit, rank, LookUp::kMiss);
  }
}

}  // namespace otro::oram
