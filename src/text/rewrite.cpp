#include "text/rewrite.h"

#include "base/fail.h"
#include "ct/compact.h"
#include "text/cells.h"

namespace otro::text {
namespace {

InsertedText inserted(std::string_view text) {
  InsertedText result{{}, text.size()};
  std::ranges::copy(text, result.bytes);
  return result;
}

void expand_marked(Cells& cells, std::string_view text, size_t width, size_t capacity) {
  if (capacity >= kMaxCells) fail("the text is too long for this tokenizer's normalizers");
  ct::compact(cells);
  cells.resize(capacity);
  ct::Words widths(capacity);
  ct::run(MeasureMarked{cells.data(), capacity, static_cast<uint32_t>(width), widths.data()});
  ct::spread(cells, std::move(widths), capacity);
  ct::run(FillMarked{cells.data(), capacity, inserted(text), width});
}

}  // namespace

void Prefixer::apply(Cells& cells, const RunOptions& /*options*/) const {
  ct::run(MarkPieceStarts{cells.data(), cells.size(), first_piece_only ? 1U : UINT32_MAX,
                          inserted(unless_present ? text : "")});
  const size_t most_pieces = first_piece_only || needs_room_once ? 1 : cells.size();
  expand_marked(cells, text, text.size() + 1, cells.size() + most_pieces * text.size());
}

void Replacer::apply(Cells& cells, const RunOptions& options) const {
  ct::run(MarkMatches{cells.data(), matcher.find(cells, options.threads).data(), cells.size(),
                      content.empty() ? 0 : UINT32_MAX});
  if (content.empty()) {
    ct::compact(cells);
    cut_at_gaps(cells);
  } else {
    expand_marked(cells, content, content.size(), cells.size() * growth);
  }
}

void MarkerContractor::apply(Cells& cells, const RunOptions& /*options*/) {
  ct::run(ContractMarkers{cells.data(), cells.size()});
  ct::compact(cells);
}

}  // namespace otro::text
