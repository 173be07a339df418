#include <algorithm>
#include <cctype>

#include "base/fail.h"
#include "base/file.h"
#include "base/sha256.h"
#include "model/hub.h"
#include "otro/tokenizer.h"
#include "tokenizer/compiled_file.h"

namespace otro {
namespace {

constexpr size_t kMaxFileBytes = size_t{1} << 30;

std::filesystem::path find_file(const std::string& source, const LoadOptions& options) {
  std::error_code ignored;
  if (std::filesystem::is_directory(source, ignored)) {
    auto path = std::filesystem::path(source) / "tokenizer.json";
    if (!std::filesystem::exists(path, ignored)) fail("this folder has no tokenizer.json");
    return path;
  }
  if (std::filesystem::exists(source, ignored) || !model::is_hub_name(source)) return source;
  return model::find_model_file(source, "tokenizer.json", options.offline, options.on_progress);
}

std::shared_ptr<Compiled> open(const Array<char>& file, std::string expected_sha256) {
  const std::string_view bytes(file.data(), file.size());
  if (!expected_sha256.empty()) {
    for (char& digit : expected_sha256)
      digit = static_cast<char>(std::tolower(static_cast<uint8_t>(digit)));
    const std::string actual = sha256(bytes);
    if (actual != expected_sha256) fail("its SHA-256 is ", actual, ", not the one expected");
  }
  return is_compiled_file(bytes) ? read_compiled_file(file) : Compiled::from_json(file);
}

}  // namespace

Tokenizer Tokenizer::load(const std::string& source, const LoadOptions& options) {
  return naming(source, [&] {
    const File file = File::open(find_file(source, options));
    if (file.size() > kMaxFileBytes) fail("over 1 GiB, which is too large for a tokenizer");
    return Tokenizer(open(file.map(), options.expected_sha256));
  });
}

Tokenizer Tokenizer::from_bytes(std::string_view bytes, const LoadOptions& options) {
  return Tokenizer(open(Array(std::vector(bytes.begin(), bytes.end())), options.expected_sha256));
}

void Tokenizer::save(const std::filesystem::path& path) const {
  naming(path, [&] { File::replace(path, write_compiled_file(*compiled_)); });
}

TokenizerInfo Tokenizer::info() const {
  const Compiled& compiled = *compiled_;
  return {compiled.json_sha256, compiled.id_count,  compiled.merge_count,
          compiled.added_count, compiled.atoms,     compiled.pipeline.names(),
          compiled.prefix_ids,  compiled.suffix_ids};
}

}  // namespace otro
