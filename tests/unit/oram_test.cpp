#include <gtest/gtest.h>

#include <map>
#include <numeric>
#include <random>
#include <set>

#include "ct/recorder.h"
#include "oram/hashed_table.h"
#include "oram/path_oram.h"
#include "oram/pool.h"
#include "slot_log.h"

namespace otro::oram {
namespace {

Blocks numbered_blocks(BlockShape shape) {
  Blocks blocks(shape);
  std::ranges::iota(blocks.words, 1U);
  return blocks;
}

// Batches of many sizes, in which half the requests go to a few blocks.
void expect_right_blocks(Memory& memory, const Blocks& blocks, size_t accesses) {
  std::mt19937 random(9);
  for (size_t done = 0; done < accesses;) {
    ct::Words indices(1 + random() % (random() % 4 == 0 ? 1500 : 20));
    for (size_t i = 0; i < indices.size(); ++i) {
      indices[i] = static_cast<uint32_t>(
          random() % (i % 2 == 0 ? blocks.count : std::min<size_t>(5, blocks.count)));
    }
    ct::Words out(indices.size() * blocks.width);
    memory.read(indices.data(), indices.size(), {out.data(), indices.size(), blocks.width});
    for (size_t i = 0; i < out.size(); ++i) {
      const size_t word = i / indices.size();
      ASSERT_EQ(out[i].raw,
                blocks.words[word * blocks.count + indices[i % indices.size()].raw].raw);
    }
    done += indices.size();
  }
}

TEST(Permutation, IsOneToOneOnADomainJustAboveTheSizeAskedFor) {
  for (const size_t size : {1, 300, 1025, 4096, 70001}) {
    Permutation permutation(size);
    EXPECT_LE(permutation.size(), std::max<size_t>(256, size + size / 10));
    ct::Words numbers(permutation.size());
    std::iota(numbers.data(), &numbers[numbers.size()], 0U);
    permutation.draw_key();
    permutation.apply(numbers.data(), numbers.size());
    std::set<uint32_t> images;
    size_t fixed_points = 0;
    for (size_t i = 0; i < numbers.size(); ++i) {
      images.insert(numbers[i].raw);
      fixed_points += numbers[i].raw == i ? 1 : 0;
    }
    EXPECT_EQ(images.size(), permutation.size());
    EXPECT_EQ(*images.rbegin(), permutation.size() - 1);
    EXPECT_LT(fixed_points, 20);
  }
}

TEST(Pool, ReadsTheRightBlocksAndNoSlotTwiceInAnEpoch) {
  Workers workers(2);
  for (const auto& [shape, pool] : {std::pair<BlockShape, PoolShape>{{1, 1}, {1, 1}},
                                    {{700, 3}, {1, 27}},
                                    {{700, 33}, {2, 1000}},
                                    {{5000, 3}, {48, 71}},
                                    {{1'100'000, 1}, {1, 5000}}}) {
    const Blocks blocks = numbered_blocks(shape);
    Counters counters{};
    Pool memory(blocks, pool, &workers, counters);
    SlotLog log;
    expect_right_blocks(memory, blocks, 6000);
    EXPECT_EQ(log.epochs.size(), divide_up(counters.look_ups, pool.epoch));
    EXPECT_EQ(counters.epochs, log.epochs.size());
    for (size_t i = 0; i < log.epochs.size(); ++i) {
      const auto& slots = log.epochs[i].slots;
      EXPECT_EQ(std::set(slots.begin(), slots.end()).size(), slots.size());
      EXPECT_TRUE(slots.size() == pool.epoch || i + 1 == log.epochs.size());
      EXPECT_EQ(log.epochs[i].instance, log.epochs[i % pool.instances].instance);
    }
  }
}

TEST(Pool, EveryEpochHasItsOwnKey) {
  const Blocks blocks = numbered_blocks({900, 1});
  Counters counters{};
  Pool memory(blocks, {3, 30}, nullptr, counters);
  SlotLog log;
  const ct::Words same_block(30 * 200);
  memory.read(same_block.data(), same_block.size(), {});
  std::set<std::vector<size_t>> sequences;
  std::set<size_t> first_slots;
  for (const auto& epoch : log.epochs) {
    sequences.insert(epoch.slots);
    first_slots.insert(epoch.slots[0]);
  }
  EXPECT_EQ(sequences.size(), 200);
  EXPECT_GT(first_slots.size(), 140);  // About 180, from 960 slots.
}

TEST(Pool, PadsToAMultipleOfItsStep) {
  const Blocks blocks = numbered_blocks({900, 1});
  Counters counters{};
  Pool memory(blocks, {2, 100, 30}, nullptr, counters);
  SlotLog log;
  memory.read(ct::Words(95).data(), 95, {});
  memory.end_request();
  memory.end_request();
  EXPECT_EQ(counters.dummies, 25);
  EXPECT_EQ(log.epochs.at(1).slots.size(), 20);
}

TEST(PathOram, ReadsTheRightBlocksWithAndWithoutRecursion) {
  for (const BlockShape shape : {BlockShape{1, 1}, {33, 3}, {4096, 9}, {40'000, 3}}) {
    const Blocks blocks = numbered_blocks(shape);
    Counters counters{};
    PathOram memory(blocks, counters);
    expect_right_blocks(memory, blocks, 4000);
  }
}

TEST(PathOram, ARepeatedBlockTakesEveryPath) {
  const Blocks blocks = numbered_blocks({32, 1});
  Counters counters{};
  PathOram memory(blocks, counters);
  SlotLog log;
  ct::Words words(1000);
  memory.read(ct::Words(1000).data(), 1000, {words.data(), 0, 1});
  EXPECT_EQ(log.addresses.size(), 31);  // All the buckets of 16 leaves.
}

TEST(HashedTable, MissesReadASlotAsHitsDo) {
  const std::vector<Entry> entries = {
      {1, 2, 3, 4}, {Entry::kAtom, 0x10FFFF, 0, 0}, {1, 2, 5, (1 << 21) - 2}};
  const HashedEntries hashed(entries);
  Counters counters{};
  Pool memory(hashed.blocks(), {1, 100}, nullptr, counters);
  SlotLog log;
  LookUp batch[] = {{1, 2, 0, 0},
                    {2, 1, 0, 0},
                    {2, 1, 0, 0},
                    {Entry::kAtom, 0x10FFFF, 9, 9},
                    {Entry::kAtom, Entry::kAtom, 0, 0}};
  HashedTable(hashed, memory).look_up(batch);
  EXPECT_EQ(batch[0].id.raw, 5);
  EXPECT_EQ(batch[0].rank.raw, (1 << 21) - 2);
  EXPECT_EQ(batch[3].rank.raw, 0);
  for (const size_t miss : {1, 2, 4}) EXPECT_EQ(batch[miss].rank.raw, LookUp::kMiss);
  EXPECT_EQ(log.addresses.size(), 5);
}

}  // namespace
}  // namespace otro::oram
