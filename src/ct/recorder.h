// Lets a test or an auditor see the table accesses that the host could see.
#pragma once

#include <cstddef>

namespace otro::ct {

class Recorder {
 public:
  virtual ~Recorder() = default;
  // An ORAM read the slot, or the bucket, at this address.
  virtual void on_read(const void* address) = 0;
  // A square-root ORAM with its slots from here on begins an epoch.
  virtual void on_epoch(const void* first_slot) = 0;
};

// For the calling thread. Null in ordinary use.
inline thread_local Recorder* recorder = nullptr;

}  // namespace otro::ct
