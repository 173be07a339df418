#pragma once

#include <vector>

#include "prefill/device/device.h"

namespace otro::prefill {

// Rows of a device's own numbers.
struct Matrix {
  void* operator[](size_t row) const { return static_cast<std::byte*>(data) + row * row_bytes; }

  void* data = nullptr;
  size_t row_bytes = 0;
};

// Owns arrays on a device. A dry one only adds up their sizes.
class Arena {
 public:
  Arena(Device& device, bool is_dry) : device_(device), is_dry_(is_dry) {}

  template <class T>
  T* array(size_t count) {
    bytes_ += count * sizeof(T);
    if (is_dry_) return nullptr;
    return static_cast<T*>(owned_.emplace_back(device_.allocate(count * sizeof(T))).get());
  }
  template <class T>
  T* pinned_array(size_t count) {
    if (is_dry_) return nullptr;
    return static_cast<T*>(owned_.emplace_back(device_.allocate_pinned(count * sizeof(T))).get());
  }
  template <class T>
  const T* copy_of(const std::vector<T>& items) {
    T* copy = items.empty() ? nullptr : array<T>(items.size());
    if (copy == nullptr) return nullptr;
    device_.upload(items.data(), items.size() * sizeof(T), copy);
    device_.mark()->wait();
    return copy;
  }
  Matrix matrix(size_t rows, size_t columns) {
    const size_t row_bytes = columns * device_.number_bytes();
    return {array<std::byte>(rows * row_bytes), row_bytes};
  }

  size_t bytes() const { return bytes_; }

 private:
  Device& device_;
  bool is_dry_;
  size_t bytes_ = 0;
  std::vector<Memory> owned_;
};

}  // namespace otro::prefill
