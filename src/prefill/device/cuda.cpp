// The CUDA device: bf16, on one stream. It passes ids on by address and never reads them.

#include <cublas_v2.h>
#include <cudnn.h>

#include <algorithm>
#include <vector>

#include "base/fail.h"
#include "prefill/device/cuda_parts.h"

namespace otro::prefill {
namespace {

// Left for the kernels and workspaces that cuBLAS and cuDNN load later, and for rounding.
constexpr size_t kReservedBytes = size_t{1} << 30;

void require(cudaError_t status) {
  if (status != cudaSuccess) fail("CUDA: ", cudaGetErrorString(status));
}
void require(cublasStatus_t status) {
  if (status != CUBLAS_STATUS_SUCCESS) fail("cuBLAS: ", cublasGetStatusString(status));
}
void require(cudnnStatus_t status) {
  if (status != CUDNN_STATUS_SUCCESS) fail("cuDNN: ", cudnnGetErrorString(status));
}

template <class Object, class Status>
std::shared_ptr<Object> own(Status (*create)(Object**), Status (*destroy)(Object*)) {
  Object* object = nullptr;
  require(create(&object));
  return {object, destroy};
}

struct CudaMark final : Mark {
  void wait() const override { require(cudaEventSynchronize(event.get())); }
  double seconds_since(const Mark& earlier) const override {
    wait();
    float milliseconds = 0;
    require(cudaEventElapsedTime(&milliseconds, static_cast<const CudaMark&>(earlier).event.get(),
                                 event.get()));
    return milliseconds / 1e3;
  }

  std::shared_ptr<CUevent_st> event = own(cudaEventCreate, cudaEventDestroy);
};

std::string name_of_gpu() {
  cudaDeviceProp properties{};
  if (const cudaError_t status = cudaGetDeviceProperties(&properties, 0); status != cudaSuccess) {
    fail("no usable GPU: ", cudaGetErrorString(status));
  }
  if (properties.major < 8) fail(properties.name, " has no bf16: it needs Ampere or later");
  return properties.name;
}

class CudaDevice final : public Device {
 public:
  CudaDevice() {
    require(cublasSetStream(cublas_.get(), stream()));
    require(cudnnSetStream(cudnn_.get(), stream()));
  }

  std::string name() const override { return name_; }
  size_t number_bytes() const override { return sizeof(Bfloat16); }
  size_t free_bytes() const override {
    size_t free = 0;
    size_t total = 0;
    require(cudaMemGetInfo(&free, &total));
    return free - std::min(free, kReservedBytes);
  }

  Memory allocate(size_t bytes) override {
    void* data = nullptr;
    require(cudaMalloc(&data, bytes));
    Memory memory(data, [this, bytes](void* released) {
      cudaMemsetAsync(released, 0, bytes, stream());
      cudaStreamSynchronize(stream());
      cudaFree(released);
    });
    require(cudaMemsetAsync(data, 0, bytes, stream()));
    return memory;
  }
  Memory allocate_pinned(size_t bytes) override {
    void* data = nullptr;
    require(cudaMallocHost(&data, bytes));
    return {memset(data, 0, bytes), [this, bytes](void* released) {
              cudaStreamSynchronize(stream());
              explicit_bzero(released, bytes);
              cudaFreeHost(released);
            }};
  }
  void upload(const void* from, size_t bytes, void* to) override {
    require(cudaMemcpyAsync(to, from, bytes, cudaMemcpyHostToDevice, stream()));
  }
  void download(const void* from, size_t bytes, void* to) override {
    require(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDeviceToHost, stream()));
  }

  void run(const Kernel& kernel) override { require(launch(kernel, stream())); }

  // cuBLAS is column-major, so it sees every array transposed: to' = weights * from'.
  void multiply(const Product& product) override {
    const float one = 1;
    const float zero = 0;
    const int inputs = product.inputs;
    const int outputs = product.outputs;
    require(cublasGemmEx(cublas_.get(), CUBLAS_OP_T, CUBLAS_OP_N, outputs, product.tokens, inputs,
                         &one, product.weights, CUDA_R_16BF, inputs, product.from, CUDA_R_16BF,
                         inputs, &zero, product.to, product.to_float ? CUDA_R_32F : CUDA_R_16BF,
                         outputs, CUBLAS_COMPUTE_32F, CUBLAS_GEMM_DEFAULT));
  }

  void attend(const Attention& attention) override {
    auto plan = std::ranges::find(plans_, attention.shape, &Plan::shape);
    if (plan == plans_.end()) {
      const CompiledAttention compiled = compile_attention(attention.shape, cudnn_.get());
      plan =
          plans_.insert(plan, {attention.shape, compiled, allocate(compiled.workspace_bytes + 1)});
    }
    plan->attention.run(attention, plan->workspace.get());
  }

  std::unique_ptr<Mark> mark() override {
    auto mark = std::make_unique<CudaMark>();
    require(cudaEventRecord(mark->event.get(), stream()));
    return mark;
  }

 private:
  struct Plan {
    AttentionShape shape;
    CompiledAttention attention;
    Memory workspace;  // Released first, which waits for the stream.
  };

  cudaStream_t stream() const { return stream_.get(); }

  std::string name_ = name_of_gpu();
  std::shared_ptr<CUstream_st> stream_ = own(cudaStreamCreate, cudaStreamDestroy);
  std::shared_ptr<cublasContext> cublas_ = own(cublasCreate, cublasDestroy);
  std::shared_ptr<cudnnContext> cudnn_ = own(cudnnCreate, cudnnDestroy);
  std::vector<Plan> plans_;
};

}  // namespace
}  // namespace otro::prefill

void otro_open_device(std::unique_ptr<otro::prefill::Device>* device) {
  *device = std::make_unique<otro::prefill::CudaDevice>();
}
