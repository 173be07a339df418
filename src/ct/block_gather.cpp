#include "ct/block_gather.h"

#include <cmath>

#include "ct/sort.h"

namespace otro::ct {
namespace {

// Beyond this the sorts leave the near caches.
constexpr size_t kMostSorted = 1 << 15;

// The sorted indices form groups, and the table blocks. A group needs the block of its first index.
// It needs a later block only if it is the last group to start before that one. So each group
// fetches one block, and each block one group.
class SortedIndices {
 public:
  SortedIndices(const Table& table, const Word* indices, size_t count)
      : table_(table.view()),
        planes_(table.planes),
        count_(count),
        // Copying out a block costs as much as permuting the table for about 32 indices.
        group_size_(round_up(static_cast<size_t>(std::sqrt(32 * count)), kVectorBytes)),
        size_(round_up(count, group_size_)) {
    run(NumberIndices{indices, count, size_, table.entries - 1, indices_.data(),
                      positions_.data()});
    sort(indices_.data(), {positions_.data(), 0, 1}, size_);
    run(PairGroupsAndBlocks{indices_.data(), group_size_, groups(), kBlockBits, blocks(),
                            block_of_group_.data(), group_of_block_.data()});
  }

  void look_up(Word* values) {
    for (size_t group = 0; group < groups(); ++group) fetch_block_for(group);
    for (uint32_t block = 1; block < blocks(); ++block) fetch_group_for(block);
    sort(positions_.data(), {values_.data(), 0, 1}, size_);
    copy(values_.data(), count_, values);
  }

 private:
  static constexpr int kBlockBits = 12;
  static constexpr size_t kBlockEntries = 1 << kBlockBits;

  size_t groups() const { return size_ / group_size_; }
  size_t blocks() const { return divide_up(table_.entries, kBlockEntries); }

  void look_up_in(TableView block, const Word* number, const Word* indices, Word* values) {
    run(Offsets{indices, group_size_, number, kBlockBits, found_.data()});
    run(Gather{block, planes_, found_.data(), found_.data(), group_size_});
    run(KeepInBlock{indices, found_.data(), group_size_, kBlockBits, number, values});
  }

  void fetch_block_for(size_t group) {
    Bytes block(kBlockEntries * planes_);
    run(MergeChosen{table_.rows, block.size(), round_up(table_.entries, kRowEntries) * planes_,
                    block.data(), 0, block.size(), blocks(), &block_of_group_[group]});
    look_up_in({&block.data()->raw, kBlockEntries}, &block_of_group_[group],
               &indices_[group * group_size_], &values_[group * group_size_]);
  }

  void fetch_group_for(uint32_t block) {
    Words group(group_size_);
    const size_t bytes = group_size_ * sizeof(Word);
    const size_t first = block * kBlockEntries;
    const Word number = block;
    const Word* chosen = &group_of_block_[block];
    run(MergeChosen{indices_.data(), bytes, SIZE_MAX, group.data(), 0, bytes, groups(), chosen});
    look_up_in({table_.rows + first * planes_, std::min(table_.entries - first, kBlockEntries)},
               &number, group.data(), group.data());
    run(MergeChosen{group.data(), 0, SIZE_MAX, values_.data(), bytes, bytes, groups(), chosen});
  }

  TableView table_;
  size_t planes_;
  size_t count_;
  size_t group_size_;
  size_t size_;
  Words indices_{size_};
  Words positions_{size_};
  Words values_{size_};
  Words found_{group_size_};
  Words block_of_group_{groups()};
  Words group_of_block_{blocks()};
};

}  // namespace

void gather_by_sorting(const Table& table, const Word* indices, size_t count, Word* values) {
  const size_t share = divide_up(count, divide_up(count, kMostSorted));
  for (size_t first = 0; first < count; first += share) {
    SortedIndices(table, indices + first, std::min(count - first, share)).look_up(values + first);
  }
}

void gather_nearby(const Table& table, const Word* indices, size_t count, Word* values) {
  constexpr int kStepBits = 11;
  const size_t entries = (1 << kStepBits) + round_up(count, kRowEntries);
  Word step;
  Bytes window(entries * table.planes);
  run(PairGroupsAndBlocks{indices, 1, 1, kStepBits, 0, &step, nullptr});
  run(MergeChosen{table.view().rows, size_t{table.planes} << kStepBits, table.bytes.size(),
                  window.data(), 0, window.size(), divide_up(table.entries, 1 << kStepBits),
                  &step});
  run(Offsets{indices, count, &step, kStepBits, values});
  run(Gather{{&window.data()->raw, entries}, table.planes, values, values, count});
}

}  // namespace otro::ct
