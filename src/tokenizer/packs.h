// Cuts a batch into packs of items, which share their table scans.
#pragma once

#include <functional>
#include <vector>

#include "otro/error.h"

namespace otro {

// Runs work(begin, end) on packs of items. Each thread takes a run that the sizes alone settle.
void share_out(const std::vector<size_t>& sizes, size_t threads,
               const std::function<void(size_t, size_t)>& work);

auto as_item(size_t index, const auto& work) {
  try {
    return work(index);
  } catch (const Error& error) {
    throw BatchError(index, error.what());
  }
}

}  // namespace otro
