#pragma once

#include <algorithm>
#include <atomic>
#include <functional>
#include <future>
#include <vector>

#include "base/numbers.h"

namespace otro {

// Runs work(0) on this thread, and each later one on its own. Of those that throw, the first
// counts. `on_failure` must release any that wait for the others.
inline void in_parallel(
    size_t threads, const std::function<void(size_t)>& work,
    const std::function<void()>& on_failure = [] {}) {
  const auto guarded = [&](const auto& step) {
    try {
      step();
    } catch (...) {
      on_failure();
      throw;
    }
  };
  std::vector<std::future<void>> others;
  guarded([&] {
    others.reserve(threads - 1);
    for (size_t i = 1; i < threads; ++i) {
      others.push_back(std::async(std::launch::async, [&, i] { guarded([&] { work(i); }); }));
    }
    work(0);
  });
  for (std::future<void>& other : others) other.get();
}

// Runs work(first, size) on equal shares of `count` items, each of `least_share` or more. Shares
// start at multiples of 64, so that no vector spans two.
template <class Work>
void in_shares(size_t count, size_t least_share, size_t most_threads, const Work& work) {
  const size_t threads = std::min(most_threads, count / least_share);
  if (threads <= 1) return work(0, count);
  const size_t share = round_up(divide_up(count, threads), 64);
  in_parallel(divide_up(count, share), [&](size_t thread) {
    work(thread * share, std::min(count - thread * share, share));
  });
}

// Lets threads take numbered turns, in order.
class Turns {
 public:
  // False once cancelled.
  bool wait_for(size_t turn) const {
    for (size_t now = now_; now < turn; now = now_) now_.wait(now);
    return now_ == turn;
  }
  void pass() {
    ++now_;
    now_.notify_all();
  }
  void cancel() {
    now_ = SIZE_MAX / 2;
    now_.notify_all();
  }

 private:
  std::atomic<size_t> now_ = 0;
};

}  // namespace otro
