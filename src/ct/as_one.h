#pragma once

#include <ranges>
#include <span>

#include "ct/buffer.h"

namespace otro::ct {

// Runs `step` in place, once, on the buffers of all the items, so that they share its table scans.
// A zero keeps them apart.
template <class Item, class Step>
void as_one(std::span<Item> items, Words Item::* buffer, Step step) {
  if (items.size() == 1) return step(items.front().*buffer);
  const auto parts = items | std::views::transform(buffer);
  size_t size = 0;
  for (const Words& part : parts) size += part.size() + 1;
  Words all(size);
  for (Word* to = all.data(); const Words& part : parts) {
    copy(part.data(), part.size(), to);
    to += part.size() + 1;
  }
  step(all);
  for (const Word* from = all.data(); Words& part : parts) {
    copy(from, part.size(), part.data());
    from += part.size() + 1;
  }
}

}  // namespace otro::ct
