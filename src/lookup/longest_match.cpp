#include "lookup/longest_match.h"

#include "base/parallel.h"

namespace otro::lookup {
namespace {

constexpr size_t kMatchTile = 4096;
constexpr size_t kLeastShare = 4 * kMatchTile;
// Parts are named from this far before a tile, so that no tile needs another.
constexpr size_t kLeadIn = kMaxPhraseBytes;

class TileMatcher {
 public:
  TileMatcher(const PieceText& text, size_t first, size_t count, Planes scratch, Planes longest)
      : text_(text),
        first_(first),
        count_(count),
        names_(scratch),
        spare_(scratch.after(2)),
        longest_(longest) {}

  void operator()(const PhraseLevel& level) {
    if (level.length > first_ + count_) return;
    PhraseSearch search{names_for(level.length), level.length - part_size(level.length), count_,
                        level.hash.view(), level.keys.view()};
    if (level.role != PhraseLevel::kParts)
      return ct::run(KeepLongest{search, level.length, keeping(level)});
    const auto lead_in = static_cast<ptrdiff_t>(std::min(first_, kLeadIn));
    search.names = search.names.from(-lead_in);
    search.count += lead_in;
    ct::run(NameParts{search, spare_.from(-lead_in)});
    std::swap(names_, spare_);
  }

  void operator()(const PhraseList& list) const {
    if (list.length > first_ + count_) return;
    KeepListed keep{names_for(list.length),
                    list.name_planes,
                    part_size(list.length),
                    count_,
                    reinterpret_cast<const ct::Word*>(list.keys.data()),
                    list.lengths.view(),
                    keeping(list),
                    list.length,
                    list.counts.size(),
                    {}};
    std::ranges::copy(list.counts, keep.phrase_counts);
    ct::run(keep);
  }

 private:
  Planes names_for(size_t length) const {
    const size_t part = part_size(length);
    return part > 2 ? names_
                    : Planes{const_cast<ct::Byte*>(&text_.bytes[first_]) + 1 - part, part - 1};
  }

  template <class Level>
  Keeping keeping(const Level& level) const {
    const bool is_whole = level.role == PhraseLevel::kWholePiece;
    return {level.values.view(), level.values.planes, is_whole,
            &(is_whole ? text_.whole : text_.reach)[first_], longest_};
  }

  const PieceText& text_;
  size_t first_;
  size_t count_;
  Planes names_;
  Planes spare_;
  Planes longest_;
};

}  // namespace

LongestMatches::LongestMatches(const PhraseTables& tables, const PieceText& text, size_t first,
                               size_t count, size_t threads)
    : found_(kPlanes, count) {
  in_shares(count, kLeastShare, threads, [&](size_t begin, size_t size) {
    PlaneBuffer names(4, kLeadIn + std::min(size, kMatchTile));
    for (size_t at = begin; at < begin + size; at += kMatchTile) {
      TileMatcher matcher(text, first + at, std::min(begin + size - at, kMatchTile),
                          names.planes().from(kLeadIn), found_.planes().from(at));
      for (const auto& level : tables.levels) std::visit(matcher, level);
    }
  });
}

}  // namespace otro::lookup
