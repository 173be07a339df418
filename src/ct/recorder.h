// Lets the auditor see the table accesses that the host could see.
#pragma once

#include <cstddef>

namespace otro::ct {

// The values are the letters of a trace file.
enum class Touch : char {
  kScan = 'S',     // A whole table.
  kRead = 'R',     // One entry, chosen with no protection.
  kSlot = 'O',     // The slot or leaf that an ORAM reads.
  kPath = 'P',     // A bucket on the way to that leaf.
  kEpoch = 'E',    // No access: an instance begins to serve.
  kRebuild = 'B',  // No access: the moves that follow rebuild an instance.
  kMove = 'M',     // A range in which a sort may move items.
};

struct Place {
  static Place here(const char* function = __builtin_FUNCTION(),
                    const char* file = __builtin_FILE(), int line = __builtin_LINE()) {
    return {function, file, line};
  }

  const char* function;
  const char* file;
  int line;
};

// A table, and the code that touches it.
struct Region {
  Region(const void* start, size_t size, size_t count, Place user = Place::here())
      : first(start), bytes(size), entries(count), place(user) {}

  const void* first;
  size_t bytes;
  size_t entries;
  Place place;
};

class Recorder {
 public:
  virtual ~Recorder() = default;
  virtual void on_touch(Touch touch, const Region& region, const void* address, size_t size) = 0;
};

// For the calling thread. Null in ordinary use.
inline thread_local Recorder* recorder = nullptr;

inline void record(Touch touch, const Region& region, const void* address, size_t size) {
  if (recorder != nullptr) recorder->on_touch(touch, region, address, size);
}

}  // namespace otro::ct
