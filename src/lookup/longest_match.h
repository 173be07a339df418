#pragma once

#include "lookup/phrase_tables.h"
#include "lookup/piece_text.h"

namespace otro::lookup {

// The longest phrase that ends at each of some positions. All is zero where none does.
class LongestMatches {
 public:
  enum Plane : uint8_t { kLength, kValue, kPlanes = kValue + 4 };

  struct View {
    OTRO_INLINE ct::Word length(size_t at) const { return planes[kLength][at]; }
    OTRO_INLINE ct::Word value(size_t at) const {
      return planes[kValue][at] | planes[kValue + 1][at] << 8 | planes[kValue + 2][at] << 16 |
             planes[kValue + 3][at] << 24;
    }
    Planes planes;
  };

  LongestMatches(const PhraseTables& tables, const PieceText& text, size_t first, size_t count);
  LongestMatches(const PhraseTables& tables, const PieceText& text)
      : LongestMatches(tables, text, 0, text.bytes.size()) {}

  View view() { return {found_.planes()}; }

 private:
  PlaneBuffer found_;
};

// The search of one level, at `count` positions and on to a whole vector.
struct PhraseSearch {
  Planes names;
  size_t first_part_back;  // How far before a phrase its first part ends.
  size_t count;
  PerfectHash::View hash;
  ct::TableView keys;
};

struct NameParts {
  PhraseSearch search;
  Planes names;
  OTRO_DECLARE_KERNEL;
};

struct KeepLongest {
  PhraseSearch search;
  ct::TableView values;
  size_t value_planes;
  size_t length;
  bool must_fill_extent;
  const ct::Byte* extents;  // PieceText's `whole` if so, and else its `reach`.
  Planes longest;
  OTRO_DECLARE_KERNEL;
};

}  // namespace otro::lookup
