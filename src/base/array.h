#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <utility>
#include <vector>

namespace otro {

// Immutable public data that lives either on the heap or in a mapped file.
template <class T>
class Array {
 public:
  Array() = default;
  Array(std::span<const T> items, std::shared_ptr<const void> owner)
      : items_(items), owner_(std::move(owner)) {}
  explicit Array(std::vector<T> items) {
    auto owner = std::make_shared<std::vector<T>>(std::move(items));
    items_ = *owner;
    owner_ = std::move(owner);
  }

  const T* data() const { return items_.data(); }
  size_t size() const { return items_.size(); }
  bool empty() const { return items_.empty(); }
  auto begin() const { return items_.begin(); }
  auto end() const { return items_.end(); }
  const T& operator[](size_t i) const { return items_[i]; }
  const std::shared_ptr<const void>& owner() const { return owner_; }

 private:
  std::span<const T> items_;
  std::shared_ptr<const void> owner_;
};

}  // namespace otro
