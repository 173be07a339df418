#pragma once

#include <atomic>
#include <vector>

#include "ct/buffer.h"

namespace otro::oram {

struct BlockShape {
  size_t count = 0;
  size_t width = 0;  // In words.
};

// Public data. Word w of block i is words[w * count + i].
struct Blocks : BlockShape {
  explicit Blocks(BlockShape shape) : BlockShape(shape), words(count * width) {}

  std::vector<ct::Word> words;
};

struct Counters {
  std::atomic<size_t> look_ups;
  std::atomic<size_t> dummies;  // Accesses that only pad the count.
  std::atomic<size_t> epochs;   // Begun.
  std::atomic<size_t> rebuilds;
  std::atomic<double> stall_seconds;
  std::atomic<double> rebuild_seconds;  // Of CPU time.
};

// Serves Blocks without showing the host which were asked for. One thread uses it at a time.
class Memory {
 public:
  virtual ~Memory() = default;

  // Every index must be that of a block. Kernels may read on past the last index.
  virtual void read(const ct::Word* indices, size_t count, ct::WordPlanes out) = 0;
  // Marks a pause that the host can see, such as the end of a prompt.
  virtual void end_request() {}
  virtual void wait_until_ready() {}
};

}  // namespace otro::oram
