// Between UTF-8 and arrays of 1, 2 or 4 bytes a character, which is how CPython holds a str.
#pragma once

#include <string_view>

#include "text/cell.h"

namespace otro::format {

// The size of the result is public. A surrogate comes out as ill-formed UTF-8.
ct::Bytes to_utf8(const void* characters, size_t count, size_t width);

class CodePoints {
 public:
  explicit CodePoints(std::string_view utf8);

  // These two are public.
  size_t count() const { return characters_.size(); }
  // The least of 0x7F, 0xFF, 0xFFFF and 0x10FFFF that no character is above.
  uint32_t bound() const { return bound_; }

  void write(void* characters, size_t width) const;

 private:
  text::Cells characters_;
  uint32_t bound_;
};

struct WidenCharacters {
  const void* characters;
  size_t count;
  size_t width;
  ct::Word* cells;
  OTRO_DECLARE_KERNEL;
};

struct NarrowCharacters {
  const ct::Word* cells;
  size_t count;
  size_t width;
  void* characters;
  OTRO_DECLARE_KERNEL;
};

struct FindBound {
  const ct::Word* cells;
  size_t count;
  ct::Word* bound;
  OTRO_DECLARE_KERNEL;
};

}  // namespace otro::format
