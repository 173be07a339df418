#include "audit/table/replay.h"

#include "base/fail.h"
#include "base/public_text.h"
#include "ct/declassify.h"
#include "tokenizer/compiled.h"

namespace otro::audit {
namespace {

using oram::Entry;

// The entries that were read in the first table that is not scanned whole.
std::vector<uint32_t> entries_read(TraceReader& reader) {
  const bool is_planar = reader.header.work == name_of(Work::kDecode);
  std::vector<uint32_t> entries;
  size_t target = SIZE_MAX;
  for (Event event{}; reader.next(event) && event.touch != kEndOfRequest;) {
    if (event.touch != ct::Touch::kRead && event.touch != ct::Touch::kSlot) continue;
    if (target == SIZE_MAX) target = event.table;
    if (event.table != target) continue;
    const TracedTable& table = reader.tables[target];
    const size_t planes =
        std::max<size_t>(1, table.bytes / round_up(table.entries, ct::kRowEntries));
    entries.push_back(static_cast<uint32_t>(is_planar && event.touch == ct::Touch::kRead
                                                ? ct::Table::entry_at(event.offset, planes)
                                                : event.offset * table.entries / table.bytes));
  }
  return entries;
}

std::string utf8_of(char32_t code) {
  if (code < 0x80) return {static_cast<char>(code)};
  std::string bytes;
  uint32_t room = 0x3F;
  for (; code > room; code >>= 6, room >>= 1)
    bytes.insert(0, 1, static_cast<char>(0x80 | (code & 0x3F)));
  return static_cast<char>(~(2 * room + 1) | code) + bytes;
}

model::Spec spec_of(const Tokenizer& tokenizer) {
  const Array<char>& json = Internals::of(tokenizer).json;
  return model::parse_spec({json.data(), json.size()});
}

}  // namespace

Attacker::Attacker(const Tokenizer& tokenizer)
    : tokenizer_(tokenizer), spec_(spec_of(tokenizer)), vocabulary_(spec_) {}

// Unused capacity is looked up as a zero byte.
std::string Attacker::text_of(uint32_t id) const {
  const std::string text = id < vocabulary_.tokens.size() ? vocabulary_.tokens[id].text : "";
  return text == std::string(1, '\0') ? "" : text;
}

// A miss shows where its search began. Few keys begin there, and a character with no token gives
// itself away when the pairs of its bytes are looked up.
std::map<size_t, std::string> Attacker::name_misses(const Entries& probes) const {
  const oram::PlainTable& table = Internals::of(tokenizer_).plain_table();
  const std::unordered_set<size_t> probed(probes.begin(), probes.end());
  std::map<size_t, std::string> misses;
  const auto name = [&](uint32_t key, const std::string& text) {
    misses.try_emplace(table.first_slot_for(Entry::kAtom, key), text);
  };
  name(0, "");
  for (const auto& token : spec_.added_tokens) name(text::kToken | token.id, token.content);
  for (uint32_t id = 0; id < vocabulary_.tokens.size(); ++id) {
    const model::Token& token = vocabulary_.tokens[id];
    if (token.origin == model::Token::Origin::kWholePiece) name(text::kToken | id, token.text);
  }
  const auto is_unseen = [&](uint8_t a, uint8_t b) {
    return !probed.contains(table.first_slot_for(vocabulary_.byte_ids[a], vocabulary_.byte_ids[b]));
  };
  for (char32_t code = 1; vocabulary_.byte_fallback && code < kCodePointLimit; ++code) {
    const std::string bytes = utf8_of(code);
    if (std::ranges::adjacent_find(bytes, is_unseen) == bytes.end()) name(code, bytes);
  }
  return misses;
}

// Encoding looks up every atom of the text in order, and then pairs.
std::string Attacker::from_plain_table(const Entries& probes) const {
  const oram::PlainTable& table = Internals::of(tokenizer_).plain_table();
  const size_t size = table.slots().size();
  auto misses = name_misses(probes);
  std::string text;
  for (size_t i = 0; i < probes.size(); ++i) {
    const uint32_t first = probes[i];
    const auto entry = [&] { return table.slots()[probes[i] % size]; };
    const auto is_empty = [&] { return entry().rank == oram::LookUp::kMiss; };
    const auto goes_on = [&] {
      return i + 1 < probes.size() && probes[i + 1] == (probes[i] + 1) % size;
    };
    while (!is_empty() && goes_on()) ++i;
    if (!is_empty() && entry().left != Entry::kAtom) break;
    text += is_empty() ? misses[first] : text_of(entry().id);
  }
  return text;
}

// As if the ORAM kept the blocks where the public hash puts them. A block's last word is an id.
std::string Attacker::from_blocks(const Entries& slots) const {
  const oram::Blocks& blocks = Internals::of(tokenizer_).hashed_entries().blocks();
  const auto ids = std::span(blocks.words).last(blocks.count);
  std::string text;
  for (const uint32_t slot : slots) {
    const uint32_t id = slot < ids.size() ? ct::to_caller(ids[slot]) : UINT32_MAX;
    if (id < vocabulary_.tokens.size() &&
        vocabulary_.tokens[id].origin == model::Token::Origin::kAtom) {
      text += text_of(id);
    }
  }
  return text;
}

std::string Attacker::recover(const std::string& trace_path) const {
  TraceReader reader(trace_path);
  if (reader.header.tokenizer_sha256 != tokenizer_.info().sha256) {
    fail(trace_path, ": it was made with another tokenizer; give that one with -t");
  }
  Entries entries = entries_read(reader);
  if (entries.empty()) return "";
  if (reader.header.work == name_of(Work::kDecode)) {
    entries.resize(std::min<size_t>(entries.size(), reader.header.capacity.ids));
    return tokenizer_.decode(entries);
  }
  return reader.header.blocks == 0 ? from_plain_table(entries) : from_blocks(entries);
}

double share_recovered(std::string_view text, std::string_view guess) {
  const size_t stretch = std::min<size_t>(6, text.size());
  if (stretch == 0) return 0;
  std::unordered_set<std::string_view> guessed;
  for (size_t i = 0; i + stretch <= guess.size(); ++i) guessed.insert(guess.substr(i, stretch));
  size_t covered = 0;
  size_t covered_to = 0;
  for (size_t i = 0; i + stretch <= text.size(); ++i) {
    if (!guessed.contains(text.substr(i, stretch))) continue;
    covered += i + stretch - std::max(i, covered_to);
    covered_to = i + stretch;
  }
  return static_cast<double>(covered) / static_cast<double>(text.size());
}

}  // namespace otro::audit
