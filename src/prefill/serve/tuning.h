// The file that `otro tune` writes and `otro generate --config` reads.
#pragma once

#include "prefill/serve/pipeline.h"

namespace otro::prefill {

struct Tuning {
  std::string tokenizer_sha256;
  std::string device;
  Chunking chunking;
  size_t pool_size;
  size_t epoch;
};

void write_tuning(const Tuning& tuning, const std::filesystem::path& path);
Tuning read_tuning(const std::filesystem::path& path);

}  // namespace otro::prefill
