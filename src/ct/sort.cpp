#include "ct/sort.h"

#include <bit>

#include "ct/recorder.h"

namespace otro::ct {
namespace {

constexpr size_t kCachedWords = 8192;

// Goes depth-first, so that a block is finished while it is in the nearest cache that can hold it.
class Sorter {
 public:
  Sorter(Word* keys, WordPlanes values, size_t size)
      : keys_(keys),
        values_(values),
        size_(size),
        cached_(std::max(4 * kSortUnit, std::bit_floor(kCachedWords / (1 + values.count)))) {}

  void sort(size_t begin, size_t block) const {
    if (begin >= size_) return;
    if (block <= cached_) {
      for (size_t step = word_lanes() / 2; step < block; step *= 2) {
        run_steps(begin, block, step, 1, true);
      }
      return;
    }
    const size_t half = block / 2;
    sort(begin, half);
    sort(begin + half, half);
    if (begin + half >= size_) return;
    merge(begin, block, true);
  }

 private:
  void merge(size_t begin, size_t block, bool mirrored) const {
    if (begin >= size_) return;
    if (block <= cached_) return run_steps(begin, block, block / 2, 1, false);
    run_steps(begin, block, block / 2, block / 4, mirrored);
    for (size_t i = 0; i < 4; ++i) merge(begin + i * block / 4, block / 4, false);
  }

  void run_steps(size_t begin, size_t block, size_t step, size_t last_step, bool mirrored) const {
    const size_t end = std::min(begin + block, size_);
    record(Touch::kMove, {keys_, size_ * sizeof(Word), size_}, keys_ + begin,
           (end - begin) * sizeof(Word));
    run(SortSteps{keys_, values_, size_, begin, end, step, last_step, mirrored});
  }

  Word* keys_;
  WordPlanes values_;
  size_t size_;
  size_t cached_;
};

}  // namespace

void sort(Word* keys, WordPlanes values, size_t size) {
  // The network is that of the next power of two. The spare keys stand for all the missing ones.
  Word spare_keys[kSortUnit];
  copy(keys + size, kSortUnit, spare_keys);
  std::fill_n(keys + size, kSortUnit, values.count == 0 ? UINT32_MAX : kSortKeyLimit);
  Sorter(keys, values, size).sort(0, std::bit_ceil(size));
  copy(spare_keys, kSortUnit, keys + size);
}

}  // namespace otro::ct
