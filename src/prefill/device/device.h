// All that the model's graph needs from a device. Arrays are row-major, with a row for each token.
#pragma once

#include <memory>
#include <string>
#include <variant>

#include "prefill/device/choice_kernels.h"
#include "prefill/device/layer_kernels.h"
#include "prefill/device/weight_kernels.h"

namespace otro::prefill {

using Kernel =
    std::variant<Embed, Norm, Place, SplitHeads, Gate, Shortlist, Choose, Convert, Randomize>;

// to[tokens][outputs] = from[tokens][inputs] times the transpose of weights[outputs][inputs].
struct Product {
  const void* from;
  const void* weights;
  void* to;
  uint32_t tokens;
  uint32_t inputs;
  uint32_t outputs;
  bool to_float = false;
};

// What stays the same from one pass to the next, so that a device can compile a kernel for it.
struct AttentionShape {
  bool operator==(const AttentionShape&) const = default;

  uint32_t max_queries;  // All of these rows, and of `max_keys`, may be read or written.
  uint32_t max_keys;
  uint32_t heads;
  uint32_t key_heads;
  uint32_t head_size;
  uint32_t window;  // The most keys that a query sees, its own included; zero is no limit.
  float scale;
};

// Causal attention, in which the last query belongs to the last key. The counts are on the device.
struct Attention {
  AttentionShape shape;
  void* queries;
  void* keys;
  void* values;
  void* to;
  int32_t* query_count;
  int32_t* key_count;
};

// A point in a device's queue.
class Mark {
 public:
  virtual ~Mark() = default;
  // Returns once all the work before it is done.
  virtual void wait() const = 0;
  // Waits for it. `earlier` is from the same device.
  virtual double seconds_since(const Mark& earlier) const = 0;
};

// Zeros at first, and wiped on release. It must not outlive its device.
using Memory = std::shared_ptr<void>;

// One queue: calls return at once, and the work is done in order.
class Device {
 public:
  virtual ~Device() = default;

  virtual std::string name() const = 0;
  virtual size_t number_bytes() const = 0;  // Of a weight or an activation.
  virtual size_t free_bytes() const = 0;

  virtual Memory allocate(size_t bytes) = 0;
  // Host memory that the device reads and writes directly.
  virtual Memory allocate_pinned(size_t bytes) = 0;
  // The host's side must stay as it is until a later mark is reached.
  virtual void upload(const void* from, size_t bytes, void* to) = 0;
  virtual void download(const void* from, size_t bytes, void* to) = 0;

  virtual void run(const Kernel& kernel) = 0;
  virtual void multiply(const Product& product) = 0;
  virtual void attend(const Attention& attention) = 0;
  virtual std::unique_ptr<Mark> mark() = 0;
};

// "cuda" or "cpu". Each is a module that loads only now, so other commands need neither's
// libraries.
std::unique_ptr<Device> open_device(const std::string& kind);

// Computes nothing, and takes the time that a device of this speed would for so many layers.
constexpr uint32_t kSimulatedLayers = 32;
std::unique_ptr<Device> simulate_device(double tokens_per_second);

}  // namespace otro::prefill

// A module's one export.
extern "C" __attribute__((visibility("default"))) void otro_open_device(
    std::unique_ptr<otro::prefill::Device>* device);
