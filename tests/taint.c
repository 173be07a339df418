/* Lets tests/under_memcheck.py talk to Memcheck. */
#include <stddef.h>
#include <valgrind/memcheck.h>

void taint(const void* data, size_t size) { VALGRIND_MAKE_MEM_UNDEFINED(data, size); }
unsigned count_errors(void) { return VALGRIND_COUNT_ERRORS; }
