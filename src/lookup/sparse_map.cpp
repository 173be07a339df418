#include "lookup/sparse_map.h"

#include <absl/container/flat_hash_map.h>

#include <algorithm>
#include <string_view>

#include "base/parallel.h"

namespace otro::lookup {
namespace {

constexpr int kKeyBits = 21;
constexpr int kLeafBits = 4;
constexpr int kMiddleBits = 5;
constexpr int kTopShift = kLeafBits + kMiddleBits;
constexpr size_t kBatch = 1024;
constexpr size_t kLeastShare = 1 << 15;

// Returns the distinct blocks of `values`, and leaves there the number of each block.
std::vector<uint32_t> share_blocks(std::vector<uint32_t>& values, size_t block_size) {
  std::vector<uint32_t> blocks;
  std::vector<uint32_t> numbers;
  absl::flat_hash_map<std::string_view, uint32_t> seen;
  std::string_view previous;
  for (const uint32_t* at = values.data(); at < values.data() + values.size(); at += block_size) {
    const std::string_view block(reinterpret_cast<const char*>(at), block_size * sizeof *at);
    if (block == std::exchange(previous, block)) {
      numbers.push_back(numbers.back());
      continue;
    }
    const auto [entry, is_new] = seen.emplace(block, seen.size());
    if (is_new) blocks.insert(blocks.end(), at, at + block_size);
    numbers.push_back(entry->second);
  }
  values = std::move(numbers);
  return blocks;
}

void descend(const ct::Table& table, const DescendTrie& step) {
  ct::run(step);
  ct::gather(table, step.blocks, step.count, step.blocks);
}

}  // namespace

SparseMap::SparseMap(std::vector<uint32_t> values) {
  while (!values.empty() && values.back() == 0) values.pop_back();
  // The last top entry is all zeros, and serves every larger key.
  values.resize(round_up(values.size(), 1 << kTopShift) + (1 << kTopShift));
  leaves_ = ct::Table(share_blocks(values, 1 << kLeafBits));
  middle_ = ct::Table(share_blocks(values, 1 << kMiddleBits));
  top_ = ct::Table(values);
}

void SparseMap::look_up(const ct::Word* keys, size_t count, ct::Word* values,
                        size_t threads) const {
  in_shares(count, kLeastShare, threads,
            [&](size_t first, size_t size) { look_up_share(keys + first, size, values + first); });
}

void SparseMap::look_up_share(const ct::Word* keys, size_t count, ct::Word* values) const {
  constexpr uint32_t kTopMask = (1 << (kKeyBits - kTopShift)) - 1;
  constexpr uint32_t kMiddleMask = (1 << kMiddleBits) - 1;
  constexpr uint32_t kLeafMask = (1 << kLeafBits) - 1;
  ct::Words blocks(std::min(count, kBatch));
  ct::Word* at = blocks.data();
  for (size_t first = 0; first < count; first += kBatch) {
    const ct::Word* batch = keys + first;
    const size_t size = std::min(count - first, kBatch);
    descend(top_, {batch, kTopShift, kTopMask, top_.entries - 1, 0, at, size});
    descend(middle_, {batch, kLeafBits, kMiddleMask, kMiddleMask, kMiddleMask + 1, at, size});
    ct::run(DescendTrie{batch, 0, kLeafMask, kLeafMask, kLeafMask + 1, at, size});
    ct::gather(leaves_, at, size, values + first);
  }
}

}  // namespace otro::lookup
