#pragma once

#include <cstdlib>
#include <string_view>

// No name is part of another, so OTRO_PLANT may list several.
inline bool is_planted(std::string_view name) {
  static const char* const chosen = std::getenv("OTRO_PLANT");
  return chosen != nullptr && std::string_view(chosen).contains(name);
}

// The linker sends calls of a kernel to `wrapper`, which goes on to `leak`.
#define WRAP_KERNEL(wrapper, real, Job, leak) \
  void real(const Job* job);                  \
  void wrapper(const Job* job) {              \
    real(job);                                \
    leak;                                     \
  }
