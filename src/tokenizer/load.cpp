#include <algorithm>
#include <cctype>

#include "base/fail.h"
#include "base/file.h"
#include "base/sha256.h"
#include "model/config.h"
#include "model/hub.h"
#include "otro/tokenizer.h"
#include "tokenizer/compiled_file.h"

namespace otro {
namespace {

constexpr size_t kMaxFileBytes = size_t{1} << 30;
constexpr const char* kJsonName = "tokenizer.json";

namespace fs = std::filesystem;

Array<char> map_file(const fs::path& path) {
  const File file = File::open(path);
  if (file.size() > kMaxFileBytes) fail("over 1 GiB, which is too large for a tokenizer");
  return file.map();
}

// `model` is a folder or a Hub name.
std::string read_config_of(const std::string& model, bool offline) {
  return model::read_config([&](const std::string& name) -> std::optional<std::string> {
    const auto path = model::find_optional_model_file(model, name, offline, {});
    if (!path) return std::nullopt;
    const Array<char> bytes = map_file(*path);
    return std::string(bytes.begin(), bytes.end());
  });
}

// A folder may be gone later, so it is read now. A fault in it is kept for those who need it.
std::function<std::string()> config_in_folder(const fs::path& folder) try {
  return [config = read_config_of(folder, true)] { return config; };
} catch (const Error& error) {
  return [error]() -> std::string { throw error; };
}

std::shared_ptr<Compiled> open(const Array<char>& file, const LoadOptions& options) {
  std::string expected_sha256 = options.expected_sha256;
  const std::string_view bytes(file.data(), file.size());
  if (!expected_sha256.empty()) {
    for (char& digit : expected_sha256)
      digit = static_cast<char>(std::tolower(static_cast<uint8_t>(digit)));
    const std::string actual = sha256(bytes);
    if (actual != expected_sha256) fail("its SHA-256 is ", actual, ", not the one expected");
  }
  auto compiled = is_compiled_file(bytes) ? read_compiled_file(file) : Compiled::from_json(file);
  compiled->python = options.python;
  return compiled;
}

}  // namespace

Tokenizer Tokenizer::load(const std::string& source, const LoadOptions& options) {
  return naming(source, [&] {
    std::error_code ignored;
    if (!fs::exists(source, ignored) && model::is_hub_name(source)) {
      const auto path =
          model::find_model_file(source, kJsonName, options.offline, options.on_progress);
      const auto compiled = open(map_file(path), options);
      compiled->read_config = std::bind_front(read_config_of, source, options.offline);
      return Tokenizer(compiled);
    }
    const bool is_folder = fs::is_directory(source, ignored);
    const fs::path path = is_folder ? fs::path(source) / kJsonName : fs::path(source);
    if (is_folder && !fs::exists(path, ignored)) fail("this folder has no ", kJsonName);
    const auto compiled = open(map_file(path), options);
    if (path.filename() == kJsonName)
      compiled->read_config = config_in_folder(fs::absolute(path).parent_path());
    return Tokenizer(compiled);
  });
}

Tokenizer Tokenizer::from_bytes(std::string_view bytes, const LoadOptions& options) {
  return Tokenizer(open(Array(std::vector(bytes.begin(), bytes.end())), options));
}

void Tokenizer::save(const std::filesystem::path& path) const {
  const std::string bytes = to_bytes();
  naming(path, [&] { File::replace(path, bytes); });
}

std::string Tokenizer::to_bytes() const { return write_compiled_file(*compiled_); }

const std::string& Tokenizer::config() const { return compiled_->config(); }

TokenizerInfo Tokenizer::info() const {
  const Compiled& compiled = *compiled_;
  return {compiled.json_sha256, compiled.id_count,  compiled.merge_count,
          compiled.added_count, compiled.atoms,     compiled.pipeline.names(),
          compiled.prefix_ids,  compiled.suffix_ids};
}

}  // namespace otro
