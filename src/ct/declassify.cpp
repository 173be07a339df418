#include "ct/declassify.h"

#include <valgrind/memcheck.h>

namespace otro::ct {

void classify(const void* data, size_t size) { VALGRIND_MAKE_MEM_UNDEFINED(data, size); }

void declassify(const void* data, size_t size, Reason reason) {
  // Stops the optimiser from moving a branch on the result back to the values it came from.
  asm volatile("" : : "r"(data) : "memory");
  if (reason != Reason::kUnprotected) VALGRIND_MAKE_MEM_DEFINED(data, size);
}

}  // namespace otro::ct
