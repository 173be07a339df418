#include <algorithm>
#include <thread>

#include "base/fail.h"
#include "prefill/device/host_memory.h"

namespace otro::prefill {
namespace {

// A pass reads all the weights however few its tokens. An H100 at 3.35 TB/s reads Llama-3.1-8B's
// 16 GB in 4.8 ms, which at 30,000 tokens a second is the time of about this many.
constexpr uint32_t kTokensInShortestPass = 150;

struct SimulatedMark final : Mark {
  explicit SimulatedMark(HostClock::time_point when) : time(when) {}

  // Spins, as the CUDA runtime does. Waking from sleep would take longer than the tokenizer.
  void wait() const override {
    while (HostClock::now() < time) std::this_thread::yield();
  }
  double seconds_since(const Mark& earlier) const override {
    wait();
    return seconds_between(static_cast<const SimulatedMark&>(earlier).time, time);
  }

  HostClock::time_point time;
};

class SimulatedDevice final : public Device {
 public:
  explicit SimulatedDevice(double tokens_per_second) : tokens_per_second_(tokens_per_second) {}

  std::string name() const override {
    return join("simulated at ", tokens_per_second_, " tokens a second");
  }
  size_t number_bytes() const override { return 2; }
  size_t free_bytes() const override { return free_host_bytes(); }
  Memory allocate(size_t bytes) override { return allocate_on_host(bytes); }
  Memory allocate_pinned(size_t bytes) override { return allocate_on_host(bytes); }
  void upload(const void* /*from*/, size_t /*bytes*/, void* /*to*/) override {}
  void download(const void* /*from*/, size_t bytes, void* to) override { memset(to, 0, bytes); }
  void multiply(const Product& /*product*/) override {}
  void attend(const Attention& /*attention*/) override {}

  void run(const Kernel& kernel) override {
    const auto* layer = std::get_if<SplitHeads>(&kernel);
    if (layer == nullptr) return;
    const std::chrono::duration<double> time(std::max(layer->tokens, kTokensInShortestPass) /
                                             tokens_per_second_ / kSimulatedLayers);
    busy_until_ = next_free() + std::chrono::duration_cast<HostClock::duration>(time);
  }
  std::unique_ptr<Mark> mark() override { return std::make_unique<SimulatedMark>(next_free()); }

 private:
  HostClock::time_point next_free() const { return std::max(busy_until_, HostClock::now()); }

  double tokens_per_second_;
  HostClock::time_point busy_until_;
};

}  // namespace

std::unique_ptr<Device> simulate_device(double tokens_per_second) {
  return std::make_unique<SimulatedDevice>(tokens_per_second);
}

}  // namespace otro::prefill
