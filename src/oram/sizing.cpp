#include "oram/sizing.h"

#include <cmath>

namespace otro::oram {
namespace {

// Nanoseconds, fitted to `otro bench` on AVX-512. Only their ratios matter.
constexpr double kSortStepPerWord = 0.04;
constexpr double kStashScanPerEntry = 0.004;
constexpr double kStashScanPerEntryWord = 0.0001;
constexpr double kRestOfAccess = 90;

// The paper's context length, and its look-ups for each token.
constexpr double kAccessesInContext = 128'000 * 14.0;

double rebuild_time(BlockShape blocks) {
  const double bits = std::log2(static_cast<double>(blocks.count) + 1);
  return kSortStepPerWord * static_cast<double>(blocks.count * (blocks.width + 1)) * bits *
         (bits + 1) / 2;
}

double scan_time_per_entry(BlockShape blocks) {
  return kStashScanPerEntry + kStashScanPerEntryWord * static_cast<double>(blocks.width);
}

}  // namespace

size_t square_root_of(BlockShape blocks) {
  return static_cast<size_t>(std::ceil(std::sqrt(static_cast<double>(blocks.count))));
}

size_t best_epoch(BlockShape blocks) {
  const double best = std::sqrt(2 * rebuild_time(blocks) / scan_time_per_entry(blocks));
  const size_t root = square_root_of(blocks);
  const size_t epoch = std::min({static_cast<size_t>(best / 2), blocks.count / 8, kMaxEpoch});
  return std::max(epoch / root * root, root);
}

size_t enough_instances(BlockShape blocks, size_t epoch) {
  const auto accesses = static_cast<double>(epoch);
  const double epoch_time = accesses * (kRestOfAccess + scan_time_per_entry(blocks) * accesses / 2);
  const double rebuilding =
      std::min(kAccessesInContext / accesses, rebuild_time(blocks) / epoch_time);
  return 1 + static_cast<size_t>(std::ceil(rebuilding));  // The paper omits the one that serves.
}

size_t paper_instances(size_t tokens_and_merges) {
  struct Published {
    double entries;
    size_t instances;
  };
  constexpr Published kPools[] = {{93'249, 26}, {303'030, 17}, {408'147, 48}, {777'050, 28}};
  const auto distance = [&](Published pool) {
    return std::abs(pool.entries - static_cast<double>(tokens_and_merges));
  };
  return std::ranges::min(kPools, {}, distance).instances;
}

}  // namespace otro::oram
