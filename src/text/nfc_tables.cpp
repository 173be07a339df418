#include <array>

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

}  // namespace

Nfc Nfc::build() {
  std::vector<uint32_t> ranks;
  for (const auto& [point, rank] : kMarks) growing_at(ranks, point) = rank;

  std::vector<uint32_t> entries;
  std::array<std::vector<uint32_t>, kMaxParts> parts = {{{0}, {0}, {0}, {0}}};
  const auto add_entry = [&](uint32_t point, std::span<const uint32_t> points) {
    growing_at(entries, point) = static_cast<uint32_t>(parts[0].size());
    for (size_t i = 0; i < kMaxParts; ++i) {
      const uint32_t part = i < points.size() ? points[i] : 0;
      parts[i].push_back(part == 0 ? 0 : kText | growing_at(ranks, part) << kSpareShift | part);
    }
  };
  for (const auto& mark : kMarks) add_entry(mark[0], std::span(mark).first(1));
  for (const auto& row : kDecompositions) add_entry(row[0], std::span(row).subspan(1));

  std::vector<uint32_t> roles;
  std::vector<uint32_t> composites;
  uint32_t firsts = 0;
  uint32_t seconds = 0;
  for (const auto& [first, second, composite] : kCompositions) {
    if (growing_at(roles, first) == 0) roles[first] = ++firsts;
    if (growing_at(roles, second) == 0) roles[second] = ++seconds << kFirstBits;
    growing_at(composites, roles[first] | roles[second]) = composite;
  }

  Nfc nfc;
  nfc.entries_ = lookup::SparseMap(std::move(entries));
  for (size_t i = 0; i < kMaxParts; ++i) nfc.parts_[i] = ct::Table(parts[i]);
  nfc.roles_ = lookup::SparseMap(std::move(roles));
  nfc.composites_ = lookup::SparseMap(std::move(composites));
  return nfc;
}

}  // namespace otro::text
