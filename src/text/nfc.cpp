#include "base/fail.h"
#include "ct/compact.h"
#include "ct/declassify.h"
#include "ct/sort.h"
#include "text/cells.h"
#include "text/nfc_kernels.h"
#include "text/utf8.h"

namespace otro::text {
namespace {

constexpr size_t kTile = 2048;
constexpr size_t kWorstGrowth = 3;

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

Cells Nfc::decompose(Cells bytes) const {
  bytes = decode_utf8(bytes);
  Cells slots(slots_for(bytes.size()));
  const size_t tile = round_up(std::min(bytes.size(), kTile), ct::kVectorBytes);
  ct::Words parts(kMaxParts * tile);
  ct::Buffer<EmitParts::State> state(1);
  state[0].first_fault = kNoFault;
  for (size_t first = 0; first < bytes.size(); first += kTile) {
    const size_t count = std::min(bytes.size() - first, kTile);
    entries_.look_up(&bytes[first], count, parts.data());
    EmitParts emit{bytes.data(), {}, first, count, state.data(), slots.data()};
    for (size_t i = kMaxParts; i-- > 0;) {  // The last gather overwrites the entries.
      ct::gather(parts_[i], parts.data(), count, &parts[i * tile]);
      emit.parts[i] = &parts[i * tile];
    }
    ct::run(emit);
  }
  const uint32_t fault = ct::declassify(state[0].first_fault, ct::Reason::kFirstFault);
  if (fault != kNoFault) {
    throw InputError(join("over ", kMaxMarks, " combining marks in a row"), fault, "remove some");
  }
  return slots;
}

// A round adds one character to each starter, with every look-up made side by side.
void Nfc::compose(Cells& characters) const {
  constexpr size_t kRounds = kMaxParts - 1;
  const size_t tile = std::min(characters.size(), kTile);
  ct::Words second_roles(tile);
  ct::Words starters(tile);
  ct::Words found(tile);
  ct::Buffer<FindStarters::State> states(kRounds);
  ct::Words pairings(kRounds);
  for (size_t first = 0; first < characters.size(); first += kTile) {
    const size_t count = std::min(characters.size() - first, kTile);
    roles_.look_up(&characters[first], count, second_roles.data());
    for (size_t round = 0; round < kRounds; ++round) {
      ct::run(FindStarters{&characters[first], count, &states[round], starters.data()});
      roles_.look_up(starters.data(), count, found.data());
      ct::run(MakePairKeys{second_roles.data(), count, found.data()});
      composites_.look_up(found.data(), count, found.data());
      ct::run(JoinFirstPairs{&characters[first], starters.data(), found.data(), count,
                             &pairings[round]});
    }
  }
  ct::run(SettleComposites{characters.data(), characters.size()});
}

void Nfc::apply(Cells& cells, const RunOptions& options) const {
  const size_t capacity = cells.size();
  if (kWorstGrowth * capacity >= kMaxCells) fail("the text is too long for NFC");
  Cells characters = decompose(std::move(cells));
  ct::compact(characters);
  order_marks(characters);
  compose(characters);
  ct::compact(characters);
  encode_utf8(characters, capacity_after(characters, capacity, options));
  cut_at_gaps(characters);
  cells = std::move(characters);
}

}  // namespace otro::text
