// What a forked child must not inherit: keys, and the state of threads that it does not have.
#pragma once

#include <atomic>
#include <cstddef>
#include <memory>

namespace otro {

// Zeroed memory that a child sees as zeros again, and that is wiped on release.
class UninheritedMemory {
 public:
  explicit UninheritedMemory(size_t bytes);
  UninheritedMemory(const UninheritedMemory&) = delete;
  UninheritedMemory& operator=(const UninheritedMemory&) = delete;
  ~UninheritedMemory();

  template <class T>
  T* as() const {
    return static_cast<T*>(start_);
  }

 private:
  void* start_;
  size_t bytes_;
};

// An object that each process makes for itself. A child abandons its parent's, whose locks may be
// held by threads that no longer exist.
template <class T>
class PerProcess {
 public:
  ~PerProcess() { delete slot().load(); }

  template <class Make>
  T& get(Make make) {
    T* current = slot().load();
    if (current != nullptr) return *current;
    std::unique_ptr<T> fresh = make();
    return slot().compare_exchange_strong(current, fresh.get()) ? *fresh.release() : *current;
  }

 private:
  std::atomic<T*>& slot() { return *memory_.as<std::atomic<T*>>(); }

  UninheritedMemory memory_{sizeof(std::atomic<T*>)};
};

}  // namespace otro
