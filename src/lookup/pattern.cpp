#include "lookup/pattern.h"

#include <absl/container/flat_hash_map.h>

#include <limits>

namespace otro::lookup {
namespace {

bool lacks_halves(const Pattern& pattern) {
  return pattern.text.size() > 1 && pattern.prefix == Pattern::kAnyHalf;
}

class HalfFinder {
 public:
  explicit HalfFinder(std::vector<Pattern>& patterns) : patterns_(patterns) {
    index_of_.reserve(patterns.size());
    for (const Pattern& pattern : patterns) {
      index_of_.emplace(pattern.text, index_of_.size());
      for (size_t cut = 1; lacks_halves(pattern) && cut < pattern.text.size(); ++cut) {
        ++users_[pattern.text.substr(0, cut)];
        ++users_[pattern.text.substr(cut)];
      }
    }
  }

  void split(size_t index) {
    const std::string_view text = patterns_[index].text;
    size_t best_cut = 1;
    double best_cost = std::numeric_limits<double>::max();
    for (size_t cut = 1; cut < text.size(); ++cut) {
      const double cost = cost_of(text.substr(0, cut)) + cost_of(text.substr(cut));
      if (cost < best_cost) std::tie(best_cost, best_cut) = std::pair(cost, cut);
    }
    const uint32_t prefix = find_or_add(text.substr(0, best_cut));
    const uint32_t suffix = find_or_add(text.substr(best_cut));
    patterns_[index].prefix = prefix;
    patterns_[index].suffix = suffix;
  }

 private:
  // A new half costs more when it is long, and less when many patterns could share it.
  double cost_of(std::string_view half) const {
    if (half.size() == 1 || index_of_.contains(half)) return 0;
    const auto users = users_.find(half);
    return static_cast<double>(half.size() * half.size()) /
           (users == users_.end() ? 1 : users->second);
  }

  uint32_t find_or_add(std::string_view text) {
    const auto [entry, is_new] = index_of_.emplace(text, patterns_.size());
    if (is_new) patterns_.push_back({.text = text});
    return entry->second;
  }

  std::vector<Pattern>& patterns_;
  absl::flat_hash_map<std::string_view, uint32_t> index_of_;
  absl::flat_hash_map<std::string_view, uint32_t> users_;
};

}  // namespace

void complete_halves(std::vector<Pattern>& patterns) {
  HalfFinder finder(patterns);
  for (size_t i = 0; i < patterns.size(); ++i) {  // The list grows.
    if (lacks_halves(patterns[i])) finder.split(i);
  }
}

}  // namespace otro::lookup
