// The text stages run on the whole text, because cutting it earlier, even at whitespace, changes
// ids.

#include "base/fail.h"
#include "ct/declassify.h"
#include "tokenizer/encoding.h"

namespace otro {

struct Chunks::State {
  // Scan takes the whole text at once: a cut would show where a piece ends.
  void tokenize_more(Lease& lease) {
    constexpr size_t kBytesPerId = 4;
    const size_t wanted = std::max<size_t>(ids_per_chunk - (ids.size() - ids_taken), 64);
    const size_t end = lease.is_scan()
                           ? cells.size()
                           : merge::Engine::next_cut(cells, cells_done + kBytesPerId * wanted);
    text::Cells part(end - cells_done);
    ct::copy(&cells[cells_done], part.size(), part.data());
    const bool is_last = end == cells.size();
    Encoding encoding(*compiled, std::move(part), lease, prefix,
                      is_last ? suffix : Encoding::Ids());

    const size_t left = ids.size() - ids_taken;
    const size_t count = ct::declassify(encoding.count(1), ct::Reason::kOutputSize);
    ct::Buffer<uint32_t> joined(left + count);
    ct::copy(&ids[ids_taken], left, joined.data());
    encoding.write({&joined[left], count}, kPadId);
    ids = std::move(joined);
    ids_taken = 0;
    cells_done = end;
    prefix = {};
    is_tokenized = is_last;
  }

  std::shared_ptr<const Compiled> compiled;
  std::shared_ptr<SessionState> session;
  size_t ids_per_chunk;
  text::Cells cells;
  Encoding::Ids prefix = {};
  Encoding::Ids suffix = {};
  size_t cells_done = 0;
  bool is_tokenized = false;
  ct::Buffer<uint32_t> ids{0};
  size_t ids_taken = 0;
};

Chunks Tokenizer::chunks(std::string_view text, size_t ids_per_chunk,
                         const EncodeOptions& options) const {
  if (ids_per_chunk == 0) fail("a chunk needs at least one id");
  const bool is_scan = Lease(session_.get()).is_scan();
  auto state = std::make_unique<Chunks::State>(
      Chunks::State{compiled_, session_, std::min(ids_per_chunk, text::kMaxCells),
                    prepare_text(*compiled_, text, UINT32_MAX, options, false, is_scan)});
  if (options.add_special) {
    state->prefix = compiled_->prefix_ids;
    state->suffix = compiled_->suffix_ids;
  }
  return Chunks(std::move(state));
}

Chunks::Chunks(std::unique_ptr<State> state) : state_(std::move(state)) {}
Chunks::Chunks(Chunks&&) noexcept = default;
Chunks& Chunks::operator=(Chunks&&) noexcept = default;
Chunks::~Chunks() = default;

std::vector<uint32_t> Chunks::next() {
  State& state = *state_;
  const auto ready = [&] { return state.ids.size() - state.ids_taken; };
  Lease lease(state.session.get());
  while (!state.is_tokenized && ready() < state.ids_per_chunk) state.tokenize_more(lease);
  lease.end_request();
  std::vector<uint32_t> chunk(std::min(ready(), state.ids_per_chunk));
  ct::copy(&state.ids[state.ids_taken], chunk.size(), chunk.data());
  state.ids_taken += chunk.size();
  return chunk;
}

}  // namespace otro
