#include "tokenizer/packs.h"

#include <algorithm>
#include <numeric>
#include <utility>

#include "base/parallel.h"

namespace otro {
namespace {

// In bytes of text: what any call costs, the least that is worth a thread, and how much is enough
// to share the scans.
constexpr size_t kCostOfACall = 64;
constexpr size_t kLeastShare = 2048;
constexpr size_t kFullPack = 1 << 16;

}  // namespace

void share_out(const std::vector<size_t>& sizes, size_t threads,
               const std::function<void(size_t, size_t)>& work) {
  const size_t total = std::accumulate(sizes.begin(), sizes.end(), sizes.size() * kCostOfACall);
  threads = std::max<size_t>(1, std::min({threads, sizes.size(), total / kLeastShare}));
  std::vector<size_t> ends(threads, sizes.size());
  for (size_t i = 0, share = 0, before = 0; i < sizes.size(); ++i) {
    const size_t cost = sizes[i] + kCostOfACall;
    for (; share < (before + cost / 2) * threads / total; ++share) ends[share] = i;
    before += cost;
  }

  in_parallel(threads, [&](size_t share) {
    size_t begin = share == 0 ? 0 : ends[share - 1];
    for (size_t end = begin + 1, cost = 0; end <= ends[share]; ++end) {
      cost += sizes[end - 1] + kCostOfACall;
      if (end < ends[share] && cost + sizes[end] < kFullPack) continue;
      work(std::exchange(begin, end), end);
      cost = 0;
    }
  });
}

}  // namespace otro
