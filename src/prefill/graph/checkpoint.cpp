#include "prefill/graph/checkpoint.h"

#include <set>

#include "base/file.h"

namespace otro::prefill {
namespace {

std::vector<uint64_t> numbers_in(const model::Json& list) {
  std::vector<uint64_t> numbers;
  for (const model::Json& item : list.items()) numbers.push_back(item.as<uint64_t>());
  return numbers;
}

std::string shape_text(const std::vector<uint64_t>& shape) {
  std::string text;
  for (const uint64_t size : shape) text += join(text.empty() ? "" : " x ", size);
  return text;
}

std::set<std::string> shard_names(const ModelFiles& files) {
  constexpr const char* kWhole = "model.safetensors";
  constexpr const char* kIndex = "model.safetensors.index.json";
  if (files.find_optional(kWhole)) return {kWhole};
  const auto path = files.find_optional(kIndex);
  if (!path) fail("found neither ", kWhole, " nor ", kIndex, "; other formats are not supported");
  const JsonDocument index = JsonDocument::read(*path, kIndex);
  std::set<std::string> names;
  for (const auto [tensor, file] : index.root()["weight_map"].as<simdjson::dom::object>()) {
    names.insert(model::Json(file, tensor).text());
  }
  return names;
}

}  // namespace

Checkpoint::Checkpoint(const ModelFiles& files) {
  for (const std::string& name : shard_names(files)) {
    const std::filesystem::path path = files.find(name);
    naming(name, [&] { add_shard(path); });
  }
}

// The header's size in eight bytes, the header in JSON, and then the tensors.
void Checkpoint::add_shard(const std::filesystem::path& path) {
  const Array<char>& file = shards_.emplace_back(File::open(path).map());
  const std::string_view bytes(file.data(), file.size());
  if (bytes.starts_with("version https://git-lfs")) fail("a Git LFS pointer; run git lfs pull");
  uint64_t header_size = UINT64_MAX;
  bytes.copy(reinterpret_cast<char*>(&header_size), sizeof header_size);
  if (bytes.size() < sizeof header_size || header_size > bytes.size() - sizeof header_size) {
    fail("cut short, or not a safetensors file");
  }
  const JsonDocument header(bytes.substr(sizeof header_size, header_size), "its header");
  const std::span data(bytes.substr(sizeof header_size + header_size));
  for (const auto [name, value] : header.root().as<simdjson::dom::object>()) {
    if (name == "__metadata__") continue;
    const model::Json entry(value, name);
    const std::vector<uint64_t> range = numbers_in(entry["data_offsets"]);
    if (range.size() != 2 || range[0] > range[1] || range[1] > data.size()) {
      fail("cut short: ", in_quotes(name), " is not within it");
    }
    entries_[std::string(name)] = {entry["dtype"].text(), numbers_in(entry["shape"]),
                                   data.subspan(range[0], range[1] - range[0])};
  }
}

Checkpoint::Tensor Checkpoint::find(const std::string& name,
                                    const std::vector<uint64_t>& shape) const {
  static const std::map<std::string, Format> formats = {
      {"BF16", Format::kBfloat16}, {"F16", Format::kFloat16}, {"F32", Format::kFloat32}};
  for (const char* prefix :
       {"model.", "", "language_model.model.", "language_model.", "model.language_model."}) {
    const auto found = entries_.find(prefix + name);
    if (found == entries_.end()) continue;
    const Entry& entry = found->second;
    if (!formats.contains(entry.type)) {
      fail(name, " is ", in_quotes(entry.type),
           ": only BF16, F16 and F32 are supported, and no quantised weights");
    }
    if (entry.shape != shape) {
      fail(name, " is ", shape_text(entry.shape), ", and config.json needs ", shape_text(shape));
    }
    uint64_t bytes = size_of(formats.at(entry.type));
    for (const uint64_t size : shape) bytes *= size;
    if (entry.bytes.size() != bytes) fail(name, " does not have the size of its shape");
    return {entry.bytes.data(), formats.at(entry.type)};
  }
  fail("the weights have no ", name);
}

}  // namespace otro::prefill
