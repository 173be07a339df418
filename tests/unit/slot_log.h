#pragma once

#include <set>
#include <vector>

#include "ct/recorder.h"
#include "ct/secret.h"

namespace otro {

// Records this thread's ORAM reads while it lives.
struct SlotLog : ct::Recorder {
  struct Epoch {
    const ct::Word* instance;
    std::vector<size_t> slots;
  };

  SlotLog() { ct::recorder = this; }
  ~SlotLog() override { ct::recorder = nullptr; }

  void on_touch(ct::Touch touch, const ct::Region& /*region*/, const void* address,
                size_t /*size*/) override {
    if (touch == ct::Touch::kEpoch) epochs.push_back({static_cast<const ct::Word*>(address), {}});
    if (touch != ct::Touch::kSlot && touch != ct::Touch::kPath) return;
    addresses.insert(address);
    if (epochs.empty()) return;
    epochs.back().slots.push_back(static_cast<const ct::Word*>(address) - epochs.back().instance);
  }

  std::vector<Epoch> epochs;
  std::set<const void*> addresses;
};

}  // namespace otro
