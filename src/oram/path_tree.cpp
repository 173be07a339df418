#include "oram/path_tree.h"

#include <bit>

#include "base/fail.h"
#include "ct/compact.h"
#include "ct/declassify.h"
#include "ct/recorder.h"
#include "ct/sort.h"

namespace otro::oram {
namespace {

using ct::Word;

constexpr size_t kBucket = PathTree::kBucketSlots;
constexpr size_t kPlaneMargin = 2 * ct::kSortUnit;

// Gives blocks that are sorted by leaf their slots in heap order, as deep as there is room. Those
// that fit nowhere get the slots of the stash, which follow.
ct::Words assign_slots(const Word* leaves, size_t count, size_t height, size_t tree_slots) {
  ct::Words slots(round_up(count, ct::kSortUnit));
  for (size_t depth = height + 1; depth-- > 0;) {
    Word bucket = 0;
    Word used = 0;
    for (size_t i = 0; i < count; ++i) {
      const Word next = (leaves[i] | 1U << height) >> static_cast<unsigned>(height - depth);
      used = when(equal(next, bucket), used);
      bucket = next;
      const ct::Mask fits = is_zero(slots[i]) & (used < kBucket);
      slots[i] = slots[i] | when(fits, bucket * kBucket + used);
      used = used + when(fits, 1U);
    }
  }
  Word next = static_cast<uint32_t>(tree_slots);
  for (size_t i = 0; i < count; ++i) {
    const ct::Mask left_over = is_zero(slots[i]);
    slots[i] = slots[i] | when(left_over, next);
    next = next + when(left_over, 1U);
  }
  return slots;
}

// Sorts by key, with everything past `count` last.
void sort_first(ct::Words& keys, ct::WordPlanes values, size_t count) {
  std::fill(&keys[count], &keys[keys.size()], ct::kSortKeyLimit - 1);
  ct::sort(keys.data(), values, keys.size());
}

}  // namespace

size_t PathTree::leaves_for(size_t count) { return std::max<size_t>(2, std::bit_ceil(count) / 2); }

size_t PathTree::bytes_for(size_t count, size_t width) {
  return 2 * leaves_for(count) * kBucket * (kFirstWord + width) * sizeof(Word);
}

PathTree::PathTree(ct::WordPlanes blocks, const Word* leaves, size_t count)
    : planes_(kFirstWord + blocks.count),
      height_(std::bit_width(leaves_for(count)) - 1),
      path_slots_((height_ + 1) * kBucket),
      working_slots_(round_up(path_slots_ + kStashSlots, ct::kSortUnit)),
      tree_(bytes_for(count, blocks.count)),
      working_((planes_ + 2) * (working_slots_ + kPlaneMargin) * sizeof(Word)) {
  const size_t tree_slots = 2 * leaves_for(count) * kBucket;
  const size_t size = round_up(tree_slots + kStashSlots, ct::kSortUnit);
  ct::Words storage(planes_ * (size + kPlaneMargin));
  const ct::WordPlanes items{storage.data(), size + kPlaneMargin, planes_};
  for (uint32_t i = 0; i < count; ++i) items[kName][i] = i + 1;
  ct::copy(leaves, count, items[kLeaf]);
  for (size_t word = 0; word < blocks.count; ++word)
    ct::copy(blocks[word], count, items[kFirstWord + word]);

  ct::Words keys(round_up(count, ct::kSortUnit));
  ct::copy(leaves, count, keys.data());
  sort_first(keys, items, count);
  keys = assign_slots(items[kLeaf], count, height_, tree_slots);
  sort_first(keys, items, count);
  overflowed_ = keys[count - 1] >= static_cast<uint32_t>(tree_slots + kStashSlots);
  for (uint32_t i = 0; i < count; ++i) keys[i] = keys[i] - i;
  keys.resize(count);
  keys.resize(size);
  ct::run(ct::MoveRight{items, keys.data(), size});

  for (size_t plane = 0; plane < planes_; ++plane) {
    for (size_t slot = 0; slot < tree_slots; slot += kBucket) {
      std::copy_n(items[plane] + slot, kBucket,
                  tree_.as<Word>() + slot * planes_ + plane * kBucket);
    }
    ct::copy(items[plane] + tree_slots, kStashSlots, working()[plane] + path_slots_);
  }
}

ct::WordPlanes PathTree::working() const {
  return {working_.as<Word>() + kPlaneMargin, working_slots_ + kPlaneMargin, planes_};
}

Word* PathTree::bucket(size_t depth) const {
  return tree_.as<Word>() +
         ((path_ | size_t{1} << height_) >> (height_ - depth)) * kBucket * planes_;
}

// The leaves and the buckets above them are two halves of the tree.
void PathTree::record_bucket(size_t depth) const {
  const size_t leaves = size_t{1} << height_;
  const size_t words = kBucket * planes_;
  const bool is_leaf = depth == height_;
  const Word* half = tree_.as<Word>() + (is_leaf ? leaves * words : 0);
  ct::record(is_leaf ? ct::Touch::kSlot : ct::Touch::kPath,
             {half, leaves * words * sizeof(Word), leaves}, bucket(depth), words * sizeof(Word));
}

void PathTree::take(Word index, Word leaf, Word* words) {
  path_ = ct::declassify(leaf, ct::Reason::kOramAddress);
  const ct::WordPlanes slots = working();
  for (size_t depth = 0; depth <= height_; ++depth) {
    if (ct::recorder != nullptr) record_bucket(depth);
    for (size_t plane = 0; plane < planes_; ++plane) {
      std::copy_n(bucket(depth) + plane * kBucket, kBucket,
                  slots[plane] + (height_ - depth) * kBucket);
    }
  }
  const Word name = index + 1U;
  ct::run(ExchangeNamed{slots[kName],
                        working_slots_,
                        &name,
                        {slots[kFirstWord], slots.stride, planes_ - kFirstWord},
                        words,
                        false});
}

void PathTree::put(Word index, Word new_leaf, const Word* words) {
  const ct::WordPlanes slots = working();
  const Word name = index + 1U;
  ct::run(
      ExchangeNamed{slots[kName], working_slots_, &name, {slots[kLeaf], 0, 1}, &new_leaf, true});
  ct::run(ExchangeNamed{slots[kName],
                        working_slots_,
                        &name,
                        {slots[kFirstWord], slots.stride, planes_ - kFirstWord},
                        const_cast<Word*>(words),
                        true});
  evict();
  for (size_t depth = 0; depth <= height_; ++depth) {
    for (size_t plane = 0; plane < planes_; ++plane) {
      std::copy_n(slots[plane] + (height_ - depth) * kBucket, kBucket,
                  bucket(depth) + plane * kBucket);
    }
  }
}

// Sorted by how deep they may go, the blocks take the free slots in order, each as deep as it can.
void PathTree::evict() {
  const ct::WordPlanes slots = working();
  Word* places = scratch();
  const auto size = static_cast<uint32_t>(working_slots_);
  ct::run(FindDeepestSlots{slots[kName], slots[kLeaf], size, path_, height_, places});
  ct::sort(places, slots, size);
  Word distance = 0;
  for (uint32_t i = 0; i < size; ++i) {
    const ct::Mask is_block = places[i] < size;
    distance = select(places[i] > distance + i, places[i] - i, distance);
    overflowed_ = overflowed_ | (is_block & (distance + i >= size));
    places[i] = when(is_block, distance);
  }
  ct::run(ct::MoveRight{slots, places, size});
}

void PathTree::require_no_overflow() const {
  if (ct::declassify(overflowed_, ct::Reason::kStashOverflow)) {
    fail("Path ORAM's stash overflowed; open a new session");
  }
}

}  // namespace otro::oram
