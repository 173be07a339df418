#include <map>
#include <ranges>

#include "base/fail.h"
#include "text/character_set.h"
#include "text/nfc_kernels.h"

namespace otro::text {
namespace {

constexpr uint32_t kMarks[][2] = {
#include "text/unicode/marks.inc"
};
constexpr uint32_t kDecompositions[][1 + Nfc::kMaxParts] = {
#include "text/unicode/decompositions.inc"
};
constexpr uint32_t kCompositions[][3] = {
#include "text/unicode/compositions.inc"
};

uint32_t& growing_at(std::vector<uint32_t>& values, size_t key) {
  if (key >= values.size()) values.resize(key + 1);
  return values[key];
}

// By code point, the cells that it becomes.
std::map<uint32_t, std::vector<uint32_t>> list_parts(const CharacterSet& unassigned) {
  std::vector<uint32_t> ranks;
  for (const auto& [point, rank] : kMarks) growing_at(ranks, point) = rank;
  const auto cell_of = [&](uint32_t point) {
    return kText | growing_at(ranks, point) << kSpareShift | point;
  };
  std::map<uint32_t, std::vector<uint32_t>> parts;
  for (const auto& mark : kMarks) parts[mark[0]] = {cell_of(mark[0])};
  for (const auto& row : kDecompositions) {
    parts[row[0]].assign_range(row | std::views::drop(1) | std::views::filter(std::identity()) |
                               std::views::transform(cell_of));
  }
  std::erase_if(parts, [&](const auto& entry) { return unassigned.contains(entry.first); });
  return parts;
}

// A pair forms in the round that adds its last part. But Kirat Rai's vowel sign E doubles only if
// the letter before it has taken in all that it can.
size_t round_of(uint32_t composite, size_t parts) {
  constexpr uint32_t kKiratRaiAi = 0x16D68;
  return (composite == kKiratRaiAi ? Nfc::kMaxParts : parts) - 2;
}

// Gives `point` the next number, if it has none.
uint32_t number_in(std::vector<uint32_t>& numbers, uint32_t& last, uint32_t point) {
  uint32_t& number = growing_at(numbers, point);
  return number = number != 0 ? number : ++last;
}

}  // namespace

Nfc Nfc::build(Edition edition) {
  Nfc nfc;
  const auto parts_of = list_parts(
      edition == Edition::kUnicode9 ? CharacterSet::named("later normalizer") : CharacterSet());
  std::vector<uint32_t> entries;
  std::vector<std::span<const uint32_t>> rows = {{}};
  for (size_t size = kMaxParts; size > 0; --size) {
    for (const auto& [point, parts] : parts_of) {
      if (parts.size() != size) continue;
      growing_at(entries, point) = static_cast<uint32_t>(rows.size());
      rows.emplace_back(parts);
    }
    std::vector<uint32_t> column(rows.size() + 1);
    for (size_t i = 1; i < rows.size(); ++i) column[i] = rows[i][size - 1];
    nfc.parts_[size - 1] = ct::Table(column);
  }
  nfc.entries_ = lookup::SparseMap(std::move(entries));

  std::vector<uint32_t> seconds;
  uint32_t last_second = 0;
  for (size_t round = 0; round < std::size(nfc.rounds_); ++round) {
    std::vector<uint32_t> firsts;
    std::vector<uint32_t> composites;
    uint32_t last_first = 0;
    bool has_overlaps = false;
    for (const auto& [first, second, composite] : kCompositions) {
      const auto parts = parts_of.find(composite);
      if (parts == parts_of.end() || round_of(composite, parts->second.size()) != round) continue;
      has_overlaps |= first == second;
      growing_at(composites, number_in(firsts, last_first, first) |
                                 number_in(seconds, last_second, second) << kFirstBits) = composite;
    }
    if (last_first >> kFirstBits != 0) fail("the NFC tables need more than kFirstBits");
    nfc.rounds_[round] = {lookup::SparseMap(std::move(firsts)),
                          lookup::SparseMap(std::move(composites)), has_overlaps};
  }
  nfc.seconds_ = lookup::SparseMap(std::move(seconds));
  return nfc;
}

}  // namespace otro::text
