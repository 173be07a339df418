#pragma once

#include <span>

#include "base/file.h"
#include "ct/buffer.h"

namespace otro::format {

// A JSON array on one line, with every id as wide as `widest_id` and the pad id as -1.
void write_json_ids(const File& file, std::span<const uint32_t> ids, uint32_t widest_id);
// The same line, in memory.
size_t json_ids_size(size_t count, uint32_t widest_id);
void print_json_ids(std::span<const uint32_t> ids, uint32_t widest_id, ct::Byte* text);

// Writes `width` characters and a comma for each id.
struct PrintIds {
  const ct::Word* ids;
  size_t size;
  size_t width;
  ct::Byte* text;
  OTRO_DECLARE_KERNEL;
};

}  // namespace otro::format
