#include "lookup/folding.h"

#include <algorithm>
#include <vector>

namespace otro::lookup {
namespace {

// The byte that must be marked, and then those that must not.
using Window = std::array<uint8_t, kFold>;

Window window_of(std::string_view text, bool at_start) {
  Window window;
  for (size_t i = 0; i < kFold; ++i) window[i] = text[at_start ? i : text.size() - 1 - i];
  return window;
}

uint8_t marks_of_rest(const Window& window, const Marks& marks) {
  return marks[window[1]] | marks[window[2]] | marks[window[3]];
}

// Marks the byte that gains the shelf most windows, if any gains some.
bool mark_best_byte(const std::vector<Window>& windows, uint8_t shelf, Marks& marks) {
  std::array<int, 256> gains{};
  for (const Window& window : windows) {
    if ((marks_of_rest(window, marks) & shelf) != 0) continue;
    if ((marks[window[0]] & shelf) != 0) {
      for (size_t i = 1; i < kFold; ++i) --gains[window[i]];
    } else if (std::ranges::count(window, window[0]) == 1) {
      ++gains[window[0]];
    }
  }
  const auto* best = std::ranges::max_element(gains);
  if (*best > 0) marks[best - gains.data()] |= shelf;
  return *best > 0;
}

}  // namespace

uint8_t shelves_that_take(std::string_view text, const Marks& marks) {
  if (text.size() < kFold) return 0;
  const auto takers = [&](bool at_start) {
    const Window window = window_of(text, at_start);
    return marks[window[0]] & ~marks_of_rest(window, marks);
  };
  return (takers(true) & kShelvesByStart) | (takers(false) & ~kShelvesByStart);
}

Marks choose_marks(std::span<const std::string_view> texts) {
  Marks marks{};
  for (unsigned shelf = 1; shelf < 1 << kShelves; shelf *= 2) {
    std::vector<Window> windows;
    for (const std::string_view text : texts) {
      if (text.size() >= kFold && shelves_that_take(text, marks) == 0) {
        windows.push_back(window_of(text, (shelf & kShelvesByStart) != 0));
      }
    }
    while (mark_best_byte(windows, shelf, marks)) continue;
  }
  return marks;
}

}  // namespace otro::lookup
