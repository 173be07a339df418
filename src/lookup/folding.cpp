#include "lookup/folding.h"

#include <algorithm>
#include <vector>

namespace otro::lookup {
namespace {

// The byte that must be marked, and then those that must not.
struct Window {
  Window(std::string_view text, size_t run, bool at_start)
      : marked(at_start ? text.front() : text.back()),
        rest(text.substr(at_start ? 1 : text.size() - run, run - 1)) {}

  uint8_t marks_of_rest(const Marks& marks) const {
    uint8_t all = 0;
    for (const uint8_t byte : rest) all |= marks[byte];
    return all;
  }

  uint8_t marked;
  std::string_view rest;
};

// Marks the byte that gains the shelf most windows, if any gains some.
bool mark_best_byte(const std::vector<Window>& windows, uint8_t shelf, Marks& marks) {
  std::array<int, 256> gains{};
  for (const Window& window : windows) {
    if ((window.marks_of_rest(marks) & shelf) != 0) continue;
    if ((marks[window.marked] & shelf) != 0) {
      for (const uint8_t byte : window.rest) --gains[byte];
    } else if (!window.rest.contains(static_cast<char>(window.marked))) {
      ++gains[window.marked];
    }
  }
  const auto* best = std::ranges::max_element(gains);
  if (*best > 0) marks[best - gains.data()] |= shelf;
  return *best > 0;
}

}  // namespace

uint8_t shelves_that_take(std::string_view text, FoldKind kind, const Marks& marks) {
  if (text.size() < kind.run) return 0;
  const auto takers = [&](bool at_start) {
    const Window window(text, kind.run, at_start);
    return marks[window.marked] & ~window.marks_of_rest(marks);
  };
  return (takers(true) & kShelvesByStart) | (takers(false) & ~kShelvesByStart);
}

Marks choose_marks(std::span<const std::string_view> texts, FoldKind kind) {
  Marks marks{};
  for (unsigned shelf = 1; shelf < 1 << kShelves; shelf *= 2) {
    std::vector<Window> windows;
    for (const std::string_view text : texts) {
      if (text.size() >= kind.run && shelves_that_take(text, kind, marks) == 0) {
        windows.emplace_back(text, kind.run, (shelf & kShelvesByStart) != 0);
      }
    }
    while (mark_best_byte(windows, shelf, marks)) continue;
  }
  return marks;
}

}  // namespace otro::lookup
