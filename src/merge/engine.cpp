#include "merge/engine.h"

#include "ct/compact.h"
#include "ct/declassify.h"
#include "lookup/longest_match.h"
#include "merge/merge_loop.h"
#include "text/cells.h"
#include "text/utf8.h"

namespace otro::merge {

using namespace ct;
using namespace text;

namespace {
constexpr size_t kBatch = 4096;
}

Engine::Engine(const model::Bpe& bpe, const model::Vocabulary& vocabulary)
    : byte_level_(vocabulary.byte_level), byte_ids_(vocabulary.byte_ids) {
  std::vector<model::Merge> atoms;
  std::vector<lookup::Phrase> whole_pieces;
  std::vector<uint32_t> joined(byte_level_ ? 0 : 1 << 16);
  for (uint32_t id = 0; id < vocabulary.tokens.size(); ++id) {
    const model::Token& token = vocabulary.tokens[id];
    if (token.origin == model::Token::Origin::kAtom) {
      atoms.push_back({oram::Entry::kAtom, vocabulary.atom_key(token), id});
    } else if (token.origin == model::Token::Origin::kWholePiece) {
      whole_pieces.push_back({token.text, id, true});
    } else if (token.origin == model::Token::Origin::kMerge && !byte_level_) {
      const auto last = static_cast<uint8_t>(vocabulary.tokens[token.left].text.back());
      joined[last << 8 | static_cast<uint8_t>(vocabulary.tokens[token.right].text[0])] = 1;
    }
  }
  joined_bytes_ = lookup::SparseMap(std::move(joined));
  std::vector<model::Merge> pairs;
  pairs.reserve(bpe.merges.size() + atoms.size());
  pairs.append_range(bpe.merges);
  pairs.append_range(atoms);
  pairs_ = Array(std::move(pairs));
  if (!whole_pieces.empty()) whole_pieces_.emplace(whole_pieces);
}

std::vector<oram::Entry> Engine::entries() const {
  std::vector<oram::Entry> entries;
  entries.reserve(pairs_.size());
  for (uint32_t rank = 0; const auto& [left, right, id] : pairs_) {
    entries.push_back({left, right, id, left == oram::Entry::kAtom ? 0 : rank++});
  }
  return entries;
}

void Engine::take_whole_pieces(Cells& cells) const {
  if (!whole_pieces_) return;
  lookup::LongestMatches matches(*whole_pieces_, to_piece_text(cells));
  Word left = 0;
  for (size_t i = cells.size(); i-- > 0;) {
    const Word length = matches.view().length(i);
    cells[i] =
        select(is_zero(length), when(is_zero(left), cells[i]), kToken | matches.view().value(i));
    left = count_down(left | length);
  }
}

// SentencePiece models leave a whole prompt as one piece, whose look-ups could not come in batches.
void Engine::cut_between_words(Cells& cells) const {
  Words joined(cells.size());
  for (size_t i = 1; i < cells.size(); ++i)
    joined[i] = (cells[i - 1] & 0xFFU) << 8 | (cells[i] & 0xFFU);
  joined_bytes_.look_up(joined.data(), joined.size(), joined.data());
  for (size_t i = 1; i < cells.size(); ++i) {
    const Mask cuts = has(cells[i], kText) & ~is_continuation(cells[i]) & is_zero(joined[i]);
    cells[i] = cells[i] | when(cuts, kCut);
  }
}

// Gives each atom's first cell its id. The bytes of a character with no token each get their own.
void Engine::find_atoms(Cells& cells, oram::Table& table) const {
  const Cells characters = byte_level_ ? Cells(0) : decode_utf8(cells);
  const Cells& keys = byte_level_ ? cells : characters;
  Buffer<oram::LookUp> batch(std::min(cells.size(), kBatch));
  Words fallbacks(batch.size());
  Mask known;
  for (size_t first = 0; first < cells.size(); first += kBatch) {
    const size_t count = std::min(cells.size() - first, kBatch);
    for (size_t i = 0; i < count; ++i) {
      batch[i].left = oram::Entry::kAtom;
      // model::kUnknownByte decodes as U+FFFD with kFault, and must miss.
      const Word key = keys[first + i] | when(has(keys[first + i], kFault), kPayload);
      const Word cell = cells[first + i];
      batch[i].right = select(has(cell, kToken), cell & (kToken | kPayload), key & kPayload);
      fallbacks[i] = cell & 0xFFU;
    }
    table.look_up({batch.data(), count});
    gather(byte_ids_, fallbacks.data(), count, fallbacks.data());
    for (size_t i = 0; i < count; ++i) {
      const Word cell = cells[first + i];
      const Mask same_atom = Mask::from_public(!byte_level_) & is_continuation(cell);
      known = select(same_atom, known, ~equal(batch[i].rank, oram::LookUp::kMiss));
      const Word atom = (cell & (kText | kCut)) | select(known, batch[i].id, fallbacks[i]);
      cells[first + i] = select(has(cell, kText), unless(known & same_atom, atom), cell);
    }
  }
}

void Engine::prepare(Cells& cells) const {
  take_whole_pieces(cells);
  if (!byte_level_) cut_between_words(cells);
}

size_t Engine::next_cut(const Cells& cells, size_t position) {
  position = std::min(position, cells.size());
  while (declassify(cells[position] & (kText | kCut), Reason::kMergeShape) == kText) ++position;
  return position;
}

void Engine::find_tokens(Cells& cells, oram::Table& table) const {
  find_atoms(cells, table);
  compact(cells);
  merge_pieces(cells, table);
}

}  // namespace otro::merge
