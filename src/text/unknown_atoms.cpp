#include "text/unknown_atoms.h"

#include "ct/compact.h"
#include "text/utf8.h"

namespace otro::text {

UnknownAtoms::UnknownAtoms(const model::Bpe& bpe, const model::Vocabulary& vocabulary)
    : byte_level_(vocabulary.byte_level),
      has_token_(bpe.unknown_id != model::kNoId),
      fuse_(bpe.fuse_unknown) {
  std::vector<uint32_t> known;
  for (const model::Token& token : vocabulary.tokens) {
    if (token.origin != model::Token::Origin::kAtom) continue;
    const size_t key = vocabulary.atom_key(token);
    known.resize(std::max(known.size(), key + 1));
    known[key] = 1;
  }
  known_ = lookup::SparseMap(std::move(known));
}

void UnknownAtoms::apply(Cells& cells, const RunOptions& /*options*/) const {
  {
    ct::Words known = byte_level_ ? ct::Words(cells.size()) : decode_utf8(cells);
    known_.look_up(byte_level_ ? cells.data() : known.data(), cells.size(), known.data());
    ct::run(
        ReplaceUnknown{cells.data(), known.data(), cells.size(), byte_level_, has_token_, fuse_});
  }
  ct::compact(cells);
}

}  // namespace otro::text
