#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>

#include "prefill/device/cuda_parts.h"

namespace otro::prefill {
namespace {

namespace cg = cooperative_groups;

constexpr uint32_t kBlockThreads = 256;

template <uint32_t kLanes>
struct Tile {
  __device__ uint32_t lane() const { return threads.thread_rank(); }
  __device__ uint32_t size() const { return kLanes; }
  __device__ float sum(float value) const { return cg::reduce(threads, value, cg::plus<float>()); }
  __device__ float max(float value) const {
    return cg::reduce(threads, value, cg::greater<float>());
  }
  __device__ uint32_t min(uint32_t value) const {
    return cg::reduce(threads, value, cg::less<uint32_t>());
  }

  cg::thread_block_tile<kLanes> threads;
};

// A tile's threads have one item, so they all reach its reductions or none does.
template <class One>
__global__ void __launch_bounds__(kBlockThreads) run_items(One one, uint32_t items) {
  const Tile<One::kLanes> tile{cg::tiled_partition<One::kLanes>(cg::this_thread_block())};
  const uint32_t item = blockIdx.x * (kBlockThreads / One::kLanes) + threadIdx.x / One::kLanes;
  if (item < items) one.template run<Bfloat16>(item, tile);
}

struct Launcher {
  template <class One>
  cudaError_t operator()(One one) const {
    constexpr uint32_t kBlockItems = kBlockThreads / One::kLanes;
    uint32_t items = one.items();
    void* arguments[] = {&one, &items};
    return cudaLaunchKernel(run_items<One>, dim3((items + kBlockItems - 1) / kBlockItems),
                            dim3(kBlockThreads), arguments, 0, stream);
  }

  cudaStream_t stream;
};

}  // namespace

cudaError_t launch(const Kernel& kernel, cudaStream_t stream) {
  return std::visit(Launcher{stream}, kernel);
}

}  // namespace otro::prefill
