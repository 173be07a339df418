#pragma once

#include <algorithm>
#include <cstdint>
#include <functional>
#include <numeric>
#include <span>
#include <vector>

namespace otro {

// The numbers of some public keys, bucket by bucket.
class Buckets {
 public:
  Buckets(const std::vector<uint32_t>& bucket_of_key, size_t buckets)
      : starts_(buckets + 1), keys_(bucket_of_key.size()) {
    for (const uint32_t bucket : bucket_of_key) ++starts_[bucket];
    std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
    for (uint32_t key = 0; key < keys_.size(); ++key) keys_[--starts_[bucket_of_key[key]]] = key;
  }

  std::span<const uint32_t> keys_of(size_t bucket) const {
    return std::span(keys_).subspan(starts_[bucket], starts_[bucket + 1] - starts_[bucket]);
  }

  void sort_each(auto comes_before) {
    for (size_t bucket = 0; bucket + 1 < starts_.size(); ++bucket) {
      std::ranges::sort(keys_.begin() + starts_[bucket], keys_.begin() + starts_[bucket + 1],
                        comes_before);
    }
  }

  std::vector<uint32_t> largest_first() const {
    std::vector<uint32_t> order(starts_.size() - 1);
    std::ranges::iota(order, 0);
    std::ranges::stable_sort(order, std::greater(),
                             [this](uint32_t i) { return keys_of(i).size(); });
    return order;
  }

 private:
  std::vector<uint32_t> starts_;
  std::vector<uint32_t> keys_;
};

}  // namespace otro
