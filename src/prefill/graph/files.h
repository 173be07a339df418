#pragma once

#include "model/hub.h"
#include "model/json.h"

namespace otro::prefill {

// A folder, or a model on the Hub.
struct ModelFiles {
  std::filesystem::path find(const std::string& file) const {
    return model::find_model_file(source, file, offline, progress);
  }
  std::optional<std::filesystem::path> find_optional(const std::string& file) const {
    return model::find_optional_model_file(source, file, offline, progress);
  }

  std::string source;
  bool offline = false;
  model::Progress progress = {};
};

// Owns what its Json values point into.
class JsonDocument {
 public:
  // `name` must outlive it.
  JsonDocument(std::string_view text, std::string_view name);
  static JsonDocument read(const std::filesystem::path& path, std::string_view name);

  const model::Json& root() const { return root_; }

 private:
  simdjson::dom::parser parser_;
  model::Json root_;
};

// A whole number from 1 to `most`. `otherwise` is for an absent one; with zero it is required.
uint32_t count_in(const model::Json& object, std::string_view key, uint32_t most,
                  uint32_t otherwise = 0);
// Likewise, any number above zero.
double positive_in(const model::Json& object, std::string_view key, double otherwise = 0);

}  // namespace otro::prefill
