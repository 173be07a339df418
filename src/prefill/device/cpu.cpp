// The reference device: float, on OpenBLAS. Its addresses depend on the ids.

#include <cblas.h>

#include <algorithm>
#include <span>

#include "base/workers.h"
#include "prefill/device/host_memory.h"

namespace otro::prefill {
namespace {

struct OneLane {
  static uint32_t lane() { return 0; }
  static uint32_t size() { return 1; }
  static float sum(float value) { return value; }
  static float max(float value) { return value; }
  static uint32_t min(uint32_t value) { return value; }
};

void compute(const Kernel& kernel) {
  std::visit(
      [](const auto one) {
        for (uint32_t i = 0; i < one.items(); ++i) one.template run<float>(i, OneLane());
      },
      kernel);
}

void compute(const Product& product) {
  const auto* from = static_cast<const float*>(product.from);
  const auto* weights = static_cast<const float*>(product.weights);
  auto* to = static_cast<float*>(product.to);
  const int inputs = product.inputs;
  const int outputs = product.outputs;
  if (product.tokens == 1) {
    cblas_sgemv(CblasRowMajor, CblasNoTrans, outputs, inputs, 1, weights, inputs, from, 1, 0, to,
                1);
  } else {
    cblas_sgemm(CblasRowMajor, CblasNoTrans, CblasTrans, product.tokens, outputs, inputs, 1, from,
                inputs, weights, inputs, 0, to, outputs);
  }
}

// Of the scores from `first` up to `end`. The rest become zero.
void softmax(std::span<float> scores, int first, int end) {
  const std::span seen = scores.subspan(first, end - first);
  const float highest = std::ranges::max(seen);
  float sum = 0;
  for (float& score : seen) sum += score = std::exp(score - highest);
  for (float& score : seen) score /= sum;
  std::ranges::fill(scores.first(first), 0);
  std::ranges::fill(scores.subspan(end), 0);
}

void compute(const Attention& attention) {
  constexpr int kBlock = 128;
  const AttentionShape& shape = attention.shape;
  const int size = shape.head_size;
  const int query_stride = shape.heads * size;
  const int key_stride = shape.key_heads * size;
  const int queries = *attention.query_count;
  const auto end_for = [&](int query) { return *attention.key_count - queries + query + 1; };
  const auto first_for = [&](int query) {
    return shape.window == 0 ? 0 : std::max<int>(end_for(query) - shape.window, 0);
  };

  std::vector<float> scores;
  for (int block = 0; block < queries; block += kBlock) {
    const int rows = std::min(kBlock, queries - block);
    const int first = first_for(block);
    const int keys = end_for(block + rows - 1) - first;
    scores.resize(static_cast<size_t>(rows) * keys);
    for (size_t head = 0; head < shape.heads; ++head) {
      const size_t key_head = head / (shape.heads / shape.key_heads);
      const size_t query_at = static_cast<size_t>(block) * query_stride + head * size;
      const size_t key_at = static_cast<size_t>(first) * key_stride + key_head * size;
      cblas_sgemm(CblasRowMajor, CblasNoTrans, CblasTrans, rows, keys, size, shape.scale,
                  static_cast<float*>(attention.queries) + query_at, query_stride,
                  static_cast<float*>(attention.keys) + key_at, key_stride, 0, scores.data(), keys);
      for (int row = 0; row < rows; ++row) {
        softmax(std::span(scores).subspan(static_cast<size_t>(row) * keys, keys),
                first_for(block + row) - first, end_for(block + row) - first);
      }
      cblas_sgemm(CblasRowMajor, CblasNoTrans, CblasNoTrans, rows, size, keys, 1, scores.data(),
                  keys, static_cast<float*>(attention.values) + key_at, key_stride, 0,
                  static_cast<float*>(attention.to) + query_at, query_stride);
    }
  }
}

struct CpuMark final : Mark {
  void wait() const override { time.get(); }
  double seconds_since(const Mark& earlier) const override {
    return seconds_between(static_cast<const CpuMark&>(earlier).time.get(), time.get());
  }

  std::shared_future<HostClock::time_point> time;
};

// A thread stands in for the stream, so that the host's side runs ahead just as it does of a GPU.
class CpuDevice final : public Device {
 public:
  std::string name() const override { return "CPU, not oblivious"; }
  size_t number_bytes() const override { return sizeof(float); }
  size_t free_bytes() const override { return free_host_bytes(); }

  Memory allocate(size_t bytes) override {
    const Memory memory = allocate_on_host(bytes);
    return {memory.get(), [this, memory](void* /*data*/) { enqueue([] {}).wait(); }};
  }
  Memory allocate_pinned(size_t bytes) override { return allocate(bytes); }
  void upload(const void* from, size_t bytes, void* to) override {
    enqueue([=] { memcpy(to, from, bytes); });
  }
  void download(const void* from, size_t bytes, void* to) override { upload(from, bytes, to); }

  void run(const Kernel& kernel) override {
    enqueue([=] { compute(kernel); });
  }
  void multiply(const Product& product) override {
    enqueue([=] { compute(product); });
  }
  void attend(const Attention& attention) override {
    enqueue([=] { compute(attention); });
  }

  std::unique_ptr<Mark> mark() override {
    std::packaged_task<HostClock::time_point()> read_clock([this] {
      if (failure_) std::rethrow_exception(failure_);
      return HostClock::now();
    });
    auto mark = std::make_unique<CpuMark>();
    mark->time = read_clock.get_future();
    stream_.submit(std::packaged_task<void()>(std::move(read_clock)));
    return mark;
  }

 private:
  template <class Work>
  std::future<void> enqueue(Work work) {
    return stream_.submit(std::packaged_task<void()>([this, work] {
      try {
        work();
      } catch (...) {
        failure_ = std::current_exception();
      }
    }));
  }

  std::exception_ptr failure_;  // The stream's thread alone uses it.
  Workers stream_{1};
};

}  // namespace
}  // namespace otro::prefill

void otro_open_device(std::unique_ptr<otro::prefill::Device>* device) {
  *device = std::make_unique<otro::prefill::CpuDevice>();
}
