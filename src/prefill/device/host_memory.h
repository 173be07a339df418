// What the devices that live in the host's memory have in common.
#pragma once

#include <chrono>
#include <cstdlib>
#include <fstream>

#include "prefill/device/device.h"

namespace otro::prefill {

using HostClock = std::chrono::steady_clock;

inline double seconds_between(HostClock::time_point from, HostClock::time_point to) {
  return std::chrono::duration<double>(to - from).count();
}

inline Memory allocate_on_host(size_t bytes) {
  void* data = std::calloc(bytes + 1, 1);
  if (data == nullptr) throw std::bad_alloc();
  return {data, [bytes](void* released) {
            explicit_bzero(released, bytes);
            std::free(released);
          }};
}

inline size_t free_host_bytes() {
  std::ifstream facts("/proc/meminfo");
  for (std::string word; facts >> word && word != "MemAvailable:";) continue;
  size_t kibibytes = 0;
  facts >> kibibytes;
  return kibibytes << 10;
}

}  // namespace otro::prefill
