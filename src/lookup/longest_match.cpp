#include "lookup/longest_match.h"

namespace otro::lookup {
namespace {

constexpr size_t kMatchTile = 4096;
// Parts are named from this far before a tile, so that no tile needs another.
constexpr size_t kLeadIn = kMaxPhraseBytes;

void match_tile(const PhraseTables& tables, const PieceText& text, size_t first, size_t count,
                Planes scratch, Planes longest) {
  auto* bytes = const_cast<ct::Byte*>(&text.bytes[first]);
  const auto lead_in = static_cast<ptrdiff_t>(std::min(first, kLeadIn));
  Planes part_names = scratch;
  Planes spare = scratch.after(2);
  for (const PhraseLevel& level : tables.levels) {
    if (level.length > first + count) continue;
    const size_t part = part_size(level.length);
    PhraseSearch search{part > 2 ? part_names : Planes{bytes + 1 - part, part - 1},
                        level.length - part, count, level.hash.view(), level.keys.view()};
    if (level.role == PhraseLevel::kParts) {
      search.names = search.names.from(-lead_in);
      search.count += lead_in;
      ct::run(NameParts{search, spare.from(-lead_in)});
      std::swap(part_names, spare);
    } else {
      const bool is_whole = level.role == PhraseLevel::kWholePiece;
      ct::run(KeepLongest{search, level.values.view(), tables.value_planes, level.length, is_whole,
                          &(is_whole ? text.whole : text.reach)[first], longest});
    }
  }
}

}  // namespace

LongestMatches::LongestMatches(const PhraseTables& tables, const PieceText& text, size_t first,
                               size_t count)
    : found_(kPlanes, count) {
  PlaneBuffer names(4, kLeadIn + std::min(count, kMatchTile));
  for (size_t done = 0; done < count; done += kMatchTile) {
    match_tile(tables, text, first + done, std::min(count - done, kMatchTile),
               names.planes().from(kLeadIn), found_.planes().from(done));
  }
}

}  // namespace otro::lookup
