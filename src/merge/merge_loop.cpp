#include "merge/merge_loop.h"

#include <utility>
#include <vector>

#include "ct/declassify.h"

namespace otro::merge {
namespace {

using ct::Word;
using oram::LookUp;

constexpr uint32_t kNone = UINT32_MAX;
constexpr size_t kAtomsTogether = 8192;

struct Piece {
  uint32_t first;
  uint32_t size;
};

// Advances several pieces a merge at a time, so that their look-ups come in batches.
class Merger {
 public:
  Merger(Word* cells, uint32_t size, oram::Table& table)
      : cells_(cells),
        table_(table),
        links_(size),
        merged_ids_(size),
        trees_(2 * size_t{size}),
        batch_(size) {}

  void merge_all(std::vector<Piece> pieces) {
    for (const Piece piece : pieces) start(piece);
    while (!pieces.empty()) {
      finish_look_ups();
      std::erase_if(pieces, [this](Piece piece) { return !merge_once(piece); });
    }
  }

 private:
  struct Link {
    uint32_t previous;
    uint32_t next;
  };
  // A node of a piece's tournament tree: the best pair below it, known by its left position.
  struct Best {
    Word rank;
    Word position;
  };

  Best* tree_of(Piece piece) { return &trees_[2 * size_t{piece.first}]; }

  void set_rank(Piece piece, uint32_t position, Word rank) {
    Best* tree = tree_of(piece);
    size_t node = size_t{piece.size} + position - piece.first;
    tree[node] = {rank, position};
    for (node /= 2; node > 0; node /= 2) {
      const Best a = tree[2 * node];
      const Best b = tree[2 * node + 1];
      const ct::Mask a_wins =
          select(equal(a.rank, b.rank), a.position < b.position, a.rank < b.rank);
      tree[node] = {select(a_wins, a.rank, b.rank), select(a_wins, a.position, b.position)};
    }
  }

  void ask_about_pair(Piece piece, uint32_t position) {
    const uint32_t next = links_[position].next;
    if (next == kNone) return set_rank(piece, position, LookUp::kMiss);
    batch_[asked_.size()] = {cells_[position] & text::kPayload, cells_[next] & text::kPayload, 0,
                             0};
    asked_.emplace_back(piece, position);
  }

  void finish_look_ups() {
    table_.look_up({batch_.data(), asked_.size()});
    for (size_t i = 0; i < asked_.size(); ++i) {
      const auto [piece, position] = asked_[i];
      merged_ids_[position] = batch_[i].id;
      set_rank(piece, position, batch_[i].rank);
    }
    asked_.clear();
  }

  void start(Piece piece) {
    const uint32_t last = piece.first + piece.size - 1;
    for (uint32_t i = piece.first; i <= last; ++i) {
      cells_[i] = text::kToken | (cells_[i] & text::kPayload);
      links_[i] = {i == piece.first ? kNone : i - 1, i == last ? kNone : i + 1};
      ask_about_pair(piece, i);
    }
  }

  bool merge_once(Piece piece) {
    const Best best = tree_of(piece)[1];
    const uint32_t left = ct::declassify(
        select(equal(best.rank, LookUp::kMiss), kNone, best.position), ct::Reason::kMergeShape);
    if (left == kNone) return false;
    const uint32_t right = links_[left].next;
    cells_[left] = text::kToken | merged_ids_[left];
    cells_[right] = 0;
    set_rank(piece, right, LookUp::kMiss);
    links_[left].next = links_[right].next;
    if (links_[left].next != kNone) links_[links_[left].next].previous = left;
    if (links_[left].previous != kNone) ask_about_pair(piece, links_[left].previous);
    ask_about_pair(piece, left);
    return true;
  }

  Word* cells_;
  oram::Table& table_;
  std::vector<Link> links_;
  ct::Words merged_ids_;
  ct::Buffer<Best> trees_;
  ct::Buffer<LookUp> batch_;
  std::vector<std::pair<Piece, uint32_t>> asked_;
};

}  // namespace

void merge_pieces(text::Cells& cells, oram::Table& table) {
  std::vector<Piece> pieces;
  size_t start = 0;
  for (size_t i = 0; i <= cells.size(); ++i) {
    const uint32_t shape =
        ct::declassify(cells[i] & (text::kText | text::kCut), ct::Reason::kMergeShape);
    if (shape == text::kText) {
      ++pieces.back().size;
      continue;
    }
    if (i - start >= kAtomsTogether || i == cells.size()) {
      Merger(&cells[start], static_cast<uint32_t>(i - start), table)
          .merge_all(std::exchange(pieces, {}));
      start = i;
    }
    if (shape != 0) pieces.push_back({static_cast<uint32_t>(i - start), 1});
  }
}

}  // namespace otro::merge
