#include "ct/storage.h"

#include <sys/mman.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <new>

#include "ct/buffer.h"

namespace otro::ct {
namespace {

constexpr size_t kHugePageBytes = 2 << 20;

// With small pages, faults and TLB misses would make a long text cost more for each byte.
std::align_val_t alignment_for(size_t bytes) {
  return std::align_val_t{bytes >= 4 * kHugePageBytes ? kHugePageBytes : kVectorBytes};
}

// What a thread wiped last. It is all zeros, so taking it again costs nothing.
class Spares {
 public:
  static constexpr size_t kLargest = 1 << 20;

  std::byte* take(size_t bytes) {
    for (size_t i = count_; i-- > 0;) {
      if (blocks_[i].bytes == bytes) return remove(i);
    }
    return nullptr;
  }

  bool keep(std::byte* storage, size_t bytes) {
    if (is_closed_ || bytes > kLargest) return false;
    while (count_ == blocks_.size() || total_ + bytes > kMostBytes) release_oldest();
    blocks_[count_++] = {storage, bytes};
    total_ += bytes;
    return true;
  }

  void close() {
    while (count_ > 0) release_oldest();
    is_closed_ = true;
  }

 private:
  static constexpr size_t kMostBytes = 4 << 20;
  struct Block {
    std::byte* storage;
    size_t bytes;
  };

  std::byte* remove(size_t index) {
    const Block block = blocks_[index];
    std::shift_left(blocks_.begin() + index, blocks_.begin() + count_--, 1);
    total_ -= block.bytes;
    return block.storage;
  }
  void release_oldest() { operator delete(remove(0), alignment_for(kLargest)); }

  std::array<Block, 48> blocks_{};
  size_t count_ = 0;
  size_t total_ = 0;
  bool is_closed_ = false;
};

// It has no destructor, because a static Buffer may be released after the thread's objects are.
Spares& spares() {
  thread_local Spares kept;
  thread_local const std::unique_ptr<Spares, decltype([](Spares* own) { own->close(); })> closer(
      &kept);
  return kept;
}

}  // namespace

void WipeAndRelease::operator()(std::byte* storage) const {
  wipe(storage, bytes);
  if (!spares().keep(storage, bytes)) operator delete(storage, alignment_for(bytes));
}

Storage allocate_zeros(size_t bytes) {
  if (std::byte* spare = spares().take(bytes)) return {spare, {bytes}};
  void* storage = operator new(bytes, alignment_for(bytes));
  if (alignment_for(bytes) == std::align_val_t{kHugePageBytes})
    madvise(storage, bytes, MADV_HUGEPAGE);
  return {static_cast<std::byte*>(std::memset(storage, 0, bytes)), {bytes}};
}

}  // namespace otro::ct
