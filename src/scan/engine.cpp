#include "scan/engine.h"

#include <numeric>

#include "base/parallel.h"
#include "ct/hops.h"
#include "scan/last_tokens.h"
#include "text/cells.h"

namespace otro::scan {
namespace {

using model::Token;

static_assert(model::kMaxTokenBytes <= lookup::kMaxPhraseBytes);

constexpr size_t kLeastShare = 2048;

size_t threads_for(size_t cells, size_t most) {
  constexpr size_t kMostUseful = 8;  // The recurrence is serial.
  return std::max<size_t>(1, std::min({most, cells / kLeastShare, kMostUseful}));
}

// Up to this length, each length has a lane. The other lanes are for the long tokens.
size_t longest_common_length(const std::vector<Token>& tokens) {
  constexpr size_t kCommon = 500;
  std::array<size_t, model::kMaxTokenBytes + 1> counts{};
  for (const Token& token : tokens) {
    if (token.origin != Token::Origin::kNever) ++counts[token.text.size()];
  }
  size_t length = kGroupLanes - 4;
  while (length > 8 && counts[length] < kCommon) --length;
  return length;
}

std::vector<lookup::Pattern> to_patterns(const std::vector<Token>& tokens,
                                         const std::vector<Record>& records, size_t longest) {
  std::vector<lookup::Pattern> patterns;
  std::vector<uint32_t> pattern_of(tokens.size());
  for (size_t id = 0; id < tokens.size(); ++id) {
    if (tokens[id].origin == Token::Origin::kNever || tokens[id].text.size() > longest) continue;
    pattern_of[id] = static_cast<uint32_t>(patterns.size());
    patterns.push_back({tokens[id].text, records[id].number, records[id].span,
                        tokens[id].origin == Token::Origin::kWholePiece});
  }
  for (size_t id = 0; id < tokens.size(); ++id) {
    if (tokens[id].origin != Token::Origin::kMerge || tokens[id].text.size() > longest) continue;
    patterns[pattern_of[id]].prefix = pattern_of[tokens[id].left];
    patterns[pattern_of[id]].suffix = pattern_of[tokens[id].right];
  }
  return patterns;
}

}  // namespace

Engine::Engine(const model::Vocabulary& vocabulary) {
  const std::vector<Token>& tokens = vocabulary.tokens;
  const std::vector<Record> records = number_tokens(tokens);
  const size_t longest = longest_common_length(tokens);
  candidates_ = lookup::CandidateTables(to_patterns(tokens, records, longest));
  long_tokens_ = LongTokens(tokens, records, longest + 1, kGroupLanes - longest);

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

void Engine::find_tokens(text::Cells& cells, size_t threads) const {
  lookup::PlaneBuffer last_tokens(kLastTokenPlanes, cells.size());
  find_last_tokens(candidates_, long_tokens_, text::to_piece_text(cells),
                   threads_for(cells.size(), threads), last_tokens.planes());
  ct::run(ct::KeepHops{last_tokens.planes()[kLength], cells.size()});
  ct::run(KeepTokenEnds{cells.data(), cells.size(), last_tokens.planes()});
}

void Engine::find_ids(text::Cells& cells, size_t threads) const {
  ct::Words values(cells.size());
  in_shares(cells.size(), kLeastShare, threads_for(cells.size(), threads),
            [&](size_t first, size_t count) {
              const auto run = [&](ResolveStep::Step step) {
                ct::run(ResolveStep{step, &cells[first], &values[first], count});
              };
              run(ResolveStep::kTakeByte);
              ct::gather(first_of_byte_, &values[first], count, &values[first]);
              run(ResolveStep::kAddNumber);
              ct::gather(ids_, &values[first], count, &values[first]);
              run(ResolveStep::kStoreId);
            });
}

}  // namespace otro::scan
