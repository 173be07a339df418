#include "scan/engine.h"

#include <numeric>

#include "scan/kernels.h"
#include "scan/numbering.h"
#include "text/cells.h"

namespace otro::scan {
namespace {

using model::Token;

static_assert(model::kMaxTokenBytes <= lookup::kMaxPatternBytes);

std::vector<lookup::Pattern> to_patterns(const std::vector<Token>& tokens,
                                         const std::vector<Record>& records) {
  std::vector<lookup::Pattern> patterns;
  std::vector<uint32_t> pattern_of(tokens.size());
  for (size_t id = 0; id < tokens.size(); ++id) {
    if (tokens[id].origin == Token::Origin::kNever) continue;
    pattern_of[id] = static_cast<uint32_t>(patterns.size());
    patterns.push_back({tokens[id].text, records[id].number, records[id].span,
                        tokens[id].origin == Token::Origin::kWholePiece});
  }
  for (size_t id = 0; id < tokens.size(); ++id) {
    if (tokens[id].origin != Token::Origin::kMerge) continue;
    patterns[pattern_of[id]].prefix = pattern_of[tokens[id].left];
    patterns[pattern_of[id]].suffix = pattern_of[tokens[id].right];
  }
  return patterns;
}

}  // namespace

Engine::Engine(const model::Vocabulary& vocabulary) {
  const std::vector<Token>& tokens = vocabulary.tokens;
  const std::vector<Record> records = number_tokens(tokens);
  candidates_ = lookup::CandidateTables(to_patterns(tokens, records));

  const auto last_byte = [&](size_t id) { return static_cast<uint8_t>(tokens[id].text.back()); };
  std::vector<uint32_t> first_of_byte(257, 1);
  for (size_t id = 0; id < tokens.size(); ++id) {
    if (records[id].number != 0) ++first_of_byte[last_byte(id)];
  }
  std::exclusive_scan(first_of_byte.begin(), first_of_byte.end(), first_of_byte.begin(), 0U);
  std::vector<uint32_t> ids(first_of_byte.back());
  first_of_byte.pop_back();
  for (size_t byte = 0; byte < 256; ++byte) ids[first_of_byte[byte]] = vocabulary.byte_ids[byte];
  for (uint32_t id = 0; id < tokens.size(); ++id) {
    if (records[id].number != 0) ids[first_of_byte[last_byte(id)] + records[id].number] = id;
  }
  first_of_byte_ = ct::Table(first_of_byte);
  ids_ = ct::Table(ids);
}

void Engine::find_tokens(text::Cells& cells) const {
  const size_t stride = round_up(cells.size(), ct::kVectorBytes);
  ct::Bytes planes(kLastTokenPlanes * stride);
  const lookup::Planes last_tokens{planes.data(), stride};
  ct::Buffer<ct::Half> history(cells.size());
  ct::Buffer<ct::Half> turned(ct::kVectorBytes * turned_stride(candidates_.levels.size()));

  FindLastTokens job{};
  job.turned = turned.data();
  size_t longest_suffix = 0;
  for (size_t i = 0; i < candidates_.levels.size(); ++i) {
    longest_suffix = std::max(longest_suffix, candidates_.levels[i].longest_suffix());
    job.lengths[i] = candidates_.levels[i].length;
    job.longest_suffixes[i] = static_cast<uint8_t>(longest_suffix);
  }
  lookup::scan_candidates(candidates_, text::to_piece_text(cells), [&](const lookup::Block& block) {
    job.candidates = block.candidates;
    job.levels = block.levels;
    job.count = block.size;
    job.history = &history[cells.size() - 1 - block.first];
    job.last_tokens = last_tokens.from(block.first);
    ct::run(job);
  });
  ct::run(KeepTokenEnds{cells.data(), cells.size(), last_tokens});
}

void Engine::find_ids(text::Cells& cells) const {
  ct::Words values(cells.size());
  const auto run = [&](ResolveStep::Step step) {
    ct::run(ResolveStep{step, cells.data(), values.data(), cells.size()});
  };
  run(ResolveStep::kTakeByte);
  ct::gather(first_of_byte_, values.data(), values.size(), values.data());
  run(ResolveStep::kAddNumber);
  ct::gather(ids_, values.data(), values.size(), values.data());
  run(ResolveStep::kStoreId);
}

}  // namespace otro::scan
