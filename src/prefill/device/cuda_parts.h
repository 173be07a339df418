// The parts of the CUDA device that are compiled by themselves.
#pragma once

#include <cuda_runtime_api.h>

#include <functional>

#include "prefill/device/device.h"

struct cudnnContext;

namespace otro::prefill {

cudaError_t launch(const Kernel& kernel, cudaStream_t stream);

// One of cuDNN's fused kernels. Compiling it takes a good part of a second.
struct CompiledAttention {
  size_t workspace_bytes;
  std::function<void(const Attention& attention, void* workspace)> run;
};
CompiledAttention compile_attention(const AttentionShape& shape, cudnnContext* cudnn);

}  // namespace otro::prefill
