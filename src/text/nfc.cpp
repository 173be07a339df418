#include "base/fail.h"
#include "base/parallel.h"
#include "ct/compact.h"
#include "ct/declassify.h"
#include "ct/sort.h"
#include "text/cells.h"
#include "text/nfc_kernels.h"
#include "text/utf8.h"

namespace otro::text {
namespace {

constexpr size_t kLeastShare = 1 << 15;
constexpr size_t kWorstGrowth = 3;

// One thread keeps a tile in the nearest cache. Several need enough to be worth starting.
size_t tile_for(size_t size, size_t threads) {
  return std::min(round_up(size, ct::kVectorBytes), threads > 1 ? 8 * kLeastShare : 2048);
}

// Windows overlap by the longest run, so every run lies whole in one of them.
void order_marks(Cells& characters) {
  constexpr size_t kWindow = size_t{1} << MakeOrderKeys::kPositionBits;
  const size_t size = characters.size();
  const size_t window = std::min(round_up(size, ct::kSortUnit), kWindow);
  characters.resize(std::max(size, window));
  ct::Words keys(window);
  for (size_t start = 0, end = 0; end < size; start += kWindow - Nfc::kMaxMarks) {
    end = std::min(start + window, characters.size());
    ct::run(MakeOrderKeys{&characters[end - window], window, keys.data()});
    ct::sort(keys.data(), {&characters[end - window], 0, 1}, window);
  }
  characters.resize(size);
}

size_t capacity_after(const Cells& characters, size_t capacity, const RunOptions& options) {
  if (options.fixed_capacity) return kWorstGrowth * capacity;
  ct::Word length = ct::sum(utf8_widths(characters));
  ct::run(RoundGrowth{&length, static_cast<uint32_t>(capacity)});
  return ct::declassify(length, ct::Reason::kNfcGrowth);
}

}  // namespace

Cells Nfc::decompose(Cells bytes, size_t threads) const {
  bytes = decode_utf8(bytes);
  Cells slots(slots_for(bytes.size()));
  const size_t tile = tile_for(bytes.size(), threads);
  ct::Words parts(kMaxParts * tile);
  ct::Word* entries = &parts[(kMaxParts - 1) * tile];  // The last gather overwrites them.
  ct::Buffer<EmitParts::State> state(1);
  state[0].first_fault = kNoFault;
  for (size_t first = 0; first < bytes.size(); first += tile) {
    const size_t count = std::min(bytes.size() - first, tile);
    in_shares(count, kLeastShare, threads, [&](size_t at, size_t size) {
      entries_.look_up(&bytes[first + at], size, entries + at);
      for (size_t i = 0; i < kMaxParts; ++i) {
        ct::run(ct::LimitIndices{entries + at, size, parts_[i].entries - 1, entries + at});
        ct::gather(parts_[i], entries + at, size, &parts[i * tile + at]);
      }
    });
    ct::run(EmitParts{
        bytes.data(), {parts.data(), tile, kMaxParts}, first, count, state.data(), slots.data()});
  }
  const uint32_t fault = ct::declassify(state[0].first_fault, ct::Reason::kFirstFault);
  if (fault != kNoFault) {
    throw InputError(join("over ", kMaxMarks, " combining marks in a row"), fault, "remove some");
  }
  return slots;
}

// A round adds one character to each starter, with every look-up made side by side.
void Nfc::compose(Cells& characters, size_t threads) const {
  const size_t tile = tile_for(characters.size(), threads);
  ct::Words seconds(tile);
  ct::Words starters(tile);
  ct::Words found(tile);
  ct::Buffer<FindStarters::State> states(std::size(rounds_));
  ct::Words breaks(std::size(rounds_));
  ct::Words pairings(std::size(rounds_));
  for (size_t first = 0; first < characters.size(); first += tile) {
    const size_t count = std::min(characters.size() - first, tile);
    seconds_.look_up(&characters[first], count, seconds.data(), threads);
    for (size_t round = 0; round < std::size(rounds_); ++round) {
      ct::run(FindStarters{&characters[first], count, &states[round], starters.data()});
      in_shares(count, kLeastShare, threads, [&](size_t at, size_t size) {
        rounds_[round].firsts.look_up(&starters[at], size, &found[at]);
        ct::run(MakePairKeys{&seconds[at], size, &found[at]});
        rounds_[round].composites.look_up(&found[at], size, &found[at]);
      });
      if (rounds_[round].has_overlaps) {
        ct::run(DropOverlaps{&characters[first], found.data(), count, &breaks[round]});
      }
      ct::run(JoinFirstPairs{&characters[first], starters.data(), found.data(), count,
                             &pairings[round]});
    }
  }
  ct::run(SettleComposites{characters.data(), characters.size()});
}

void Nfc::apply(Cells& cells, const RunOptions& options) const {
  const size_t capacity = cells.size();
  if (kWorstGrowth * capacity >= kMaxCells) fail("the text is too long for NFC");
  Cells characters = decompose(std::move(cells), options.threads);
  ct::compact(characters);
  order_marks(characters);
  compose(characters, options.threads);
  ct::compact(characters);
  encode_utf8(characters, capacity_after(characters, capacity, options));
  cut_at_gaps(characters);
  cells = std::move(characters);
}

}  // namespace otro::text
