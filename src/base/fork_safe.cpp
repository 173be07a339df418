#include "base/fork_safe.h"

#include <sys/mman.h>

#include <cstring>
#include <new>

#include "base/fail.h"

namespace otro {

UninheritedMemory::UninheritedMemory(size_t bytes)
    : start_(mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0)),
      bytes_(bytes) {
  if (start_ == MAP_FAILED) throw std::bad_alloc();
  if (madvise(start_, bytes, MADV_WIPEONFORK) != 0) {
    munmap(start_, bytes);
    fail("this kernel cannot keep keys from a forked child; Linux 4.14 or later can");
  }
  madvise(start_, bytes, MADV_HUGEPAGE);  // Only a hint: reads land all over an ORAM.
}

UninheritedMemory::~UninheritedMemory() {
  explicit_bzero(start_, bytes_);
  munmap(start_, bytes_);
}

}  // namespace otro
