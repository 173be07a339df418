// Draws plots side by side, on the same axes.

#include <set>

#include "audit/report/formats.h"
#include "base/fail.h"

namespace otro::audit {
namespace {

constexpr double kWidth = 240;
constexpr double kHeight = 180;

// Memory is mostly gaps, so the axis has only the stretches that some plot touches.
class AddressAxis {
 public:
  explicit AddressAxis(const std::vector<const Plot*>& plots) {
    constexpr uint64_t kWidestGap = 1 << 20;
    std::set<std::pair<uint64_t, uint64_t>> ranges;
    for (const Plot* plot : plots) {
      for (const auto& point : plot->points)
        ranges.emplace(point.address, point.address + point.size);
    }
    uint64_t reached = 0;
    for (const auto& [first, end] : ranges) {
      if (starts_.empty() || first > reached + kWidestGap) starts_[reached = first] = length_;
      length_ += std::max(end, reached) - reached;
      reached = std::max(end, reached);
    }
  }

  int y_of(uint64_t address) const {
    const auto& [start, position] = *std::prev(starts_.upper_bound(address));
    return static_cast<int>(kHeight - kHeight * static_cast<double>(position + address - start) /
                                          static_cast<double>(length_));
  }

 private:
  std::map<uint64_t, uint64_t> starts_;
  uint64_t length_ = 1;
};

}  // namespace

std::vector<std::string> draw(const std::vector<const Plot*>& plots) {
  const AddressAxis axis(plots);
  uint64_t longest = 1;
  for (const Plot* plot : plots) longest = std::max(longest, plot->duration);
  std::vector<std::string> pictures;
  for (const Plot* plot : plots) {
    std::set<std::string> strokes;
    for (const auto& [time, address, size] : plot->points) {
      const auto x =
          static_cast<int>(kWidth * static_cast<double>(time) / static_cast<double>(longest));
      strokes.insert(join("M", x, " ", axis.y_of(address), "V", axis.y_of(address + size)));
    }
    std::string path;
    for (const std::string& stroke : strokes) path += stroke;
    pictures.push_back(join("<svg viewBox='-4 -4 ", kWidth + 8, " ", kHeight + 8,
                            "' role='img'><path d='", path, "' stroke='#1f6feb' stroke-width='",
                            plot->points.size() > 1000 ? 1.2 : 2.2,
                            "' stroke-linecap='round'/></svg>"));
  }
  return pictures;
}

}  // namespace otro::audit
