#pragma once

#include <algorithm>
#include <cstddef>
#include <cstring>
#include <utility>

#include "base/numbers.h"
#include "ct/kernel.h"
#include "ct/secret.h"
#include "ct/storage.h"

namespace otro::ct {

// Positions in the widest vector. Kernels may run on to the next multiple of it.
constexpr size_t kVectorBytes = 64;

inline size_t word_lanes() { return vector_bytes(active_isa()) / sizeof(Word); }

// Unlike memcpy, whose instructions are not ours to check. Touches exactly `size` bytes.
struct Copy {
  const void* from;
  void* to;
  size_t size;
  OTRO_DECLARE_KERNEL;
};

template <class T>
void copy(const T* from, size_t count, T* to) {
  run(Copy{from, to, count * sizeof(T)});
}

inline void wipe(void* data, size_t size) { explicit_bzero(data, size); }

// A secret array of public size: zero at first, and wiped on release. It has zeros on both sides,
// so that kernels can look behind, look ahead and finish a vector with no edge cases.
template <class T>
class Buffer {
 public:
  static constexpr size_t kMarginBytes = 1024;

  explicit Buffer(size_t size) : size_(size), storage_(allocate_zeros(bytes_for(size))) {}

  size_t size() const { return size_; }
  T* data() { return reinterpret_cast<T*>(storage_.get() + kMarginBytes); }
  const T* data() const { return reinterpret_cast<const T*>(storage_.get() + kMarginBytes); }
  T& operator[](size_t i) { return data()[i]; }
  const T& operator[](size_t i) const { return data()[i]; }

  // Restores the zeros after the end, where a kernel ran on with something else.
  void clear_overrun() { wipe(data() + size_, kVectorBytes * sizeof(T)); }

  // Adds `count` zeros at the end, and returns the first.
  T* extend(size_t count) {
    if (bytes_for(size_ + count) > storage_.get_deleter().bytes) {
      Buffer larger(size_ + count);
      copy(data(), size_, larger.data());
      storage_ = std::move(larger.storage_);
    }
    return data() + std::exchange(size_, size_ + count);
  }

  void resize(size_t size) {
    if (size > size_) extend(size - size_);
    wipe(data() + size, (size_ - size) * sizeof(T));
    size_ = size;
  }

 private:
  static size_t bytes_for(size_t size) {
    return round_up(size * sizeof(T), kMarginBytes) + 2 * kMarginBytes;
  }

  size_t size_;
  Storage storage_;
};

using Words = Buffer<Word>;
using Bytes = Buffer<Byte>;

// Equal-sized arrays of words, one after the other. Item i is word i of each.
struct WordPlanes {
  OTRO_INLINE Word* operator[](size_t plane) const { return first + plane * stride; }
  WordPlanes from(size_t item) const { return {first + item, stride, count}; }

  Word* first;
  size_t stride;
  size_t count;
};

}  // namespace otro::ct
