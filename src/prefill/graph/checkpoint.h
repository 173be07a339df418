// A model's safetensors files, whole or sharded.
#pragma once

#include <map>

#include "base/array.h"
#include "prefill/device/weight_kernels.h"
#include "prefill/graph/files.h"

namespace otro::prefill {

class Checkpoint {
 public:
  struct Tensor {
    const char* data;
    Format format;
  };

  explicit Checkpoint(const ModelFiles& files);

  // `name` is without the prefix, such as "model.", under which the text model is stored.
  Tensor find(const std::string& name, const std::vector<uint64_t>& shape) const;

 private:
  struct Entry {
    std::string type;
    std::vector<uint64_t> shape;
    std::span<const char> bytes;
  };

  void add_shard(const std::filesystem::path& path);

  std::vector<Array<char>> shards_;
  std::map<std::string, Entry> entries_;
};

}  // namespace otro::prefill
