#include "prefill/serve/tuning.h"

#include "base/file.h"

namespace otro::prefill {
namespace {

constexpr uint32_t kTuningVersion = 1;

}  // namespace

void write_tuning(const Tuning& tuning, const std::filesystem::path& path) {
  const std::string text =
      join("{\n  \"otro_tuning\": ", kTuningVersion,
           ",\n  \"tokenizer_sha256\": ", in_quotes(tuning.tokenizer_sha256),
           ",\n  \"device\": ", in_quotes(tuning.device),
           ",\n  \"chunk_tokens\": ", tuning.chunking.tokens,
           ",\n  \"first_chunk_tokens\": ", tuning.chunking.first_tokens,
           ",\n  \"chunk_layers\": ", tuning.chunking.layers,
           ",\n  \"pool_size\": ", tuning.pool_size, ",\n  \"epoch\": ", tuning.epoch, "\n}\n");
  naming(path, [&] { File::replace(path, text); });
}

Tuning read_tuning(const std::filesystem::path& path) {
  const std::string name = path;
  const JsonDocument document = JsonDocument::read(path, name);
  const model::Json& json = document.root();
  if (!json.find("otro_tuning")) fail(name, " was not written by otro tune");
  return naming(name, [&] {
    if (count_in(json, "otro_tuning", UINT32_MAX) > kTuningVersion) fail("it needs a later otro");
    const bool is_chunked = json["first_chunk_tokens"].as<int64_t>() != 0;
    return Tuning{json["tokenizer_sha256"].text(),
                  json["device"].text(),
                  {count_in(json, "chunk_tokens", kMaxChunkTokens),
                   is_chunked ? count_in(json, "first_chunk_tokens", kMaxChunkTokens) : 0,
                   json.find("chunk_layers") ? count_in(json, "chunk_layers", UINT32_MAX) : 0},
                  count_in(json, "pool_size", UINT32_MAX),
                  count_in(json, "epoch", UINT32_MAX)};
  });
}

}  // namespace otro::prefill
