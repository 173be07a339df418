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

  LongestMatches(const PhraseTables& tables, const PieceText& text, size_t first, size_t count,
                 size_t threads = 1);
  LongestMatches(const PhraseTables& tables, const PieceText& text, size_t threads = 1)
      : LongestMatches(tables, text, 0, text.bytes.size(), threads) {}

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

// Where the phrases of a level or a list go, if they fit and are longer than what is there.
struct Keeping {
  ct::TableView values;
  size_t value_planes;
  bool must_fill_extent;
  const ct::Byte* extents;  // PieceText's `whole` if so, and else its `reach`.
  Planes longest;
};

struct KeepLongest {
  PhraseSearch search;
  size_t length;
  Keeping keeping;
  OTRO_DECLARE_KERNEL;
};

struct KeepListed {
  Planes names;
  size_t name_planes;
  size_t part_size;
  size_t count;
  const ct::Word* keys;  // Four for each phrase.
  ct::TableView lengths;
  Keeping keeping;
  size_t shortest;
  size_t length_count;
  uint8_t phrase_counts[PhraseList::kMostLengths];
  OTRO_DECLARE_KERNEL;
};

}  // namespace otro::lookup
