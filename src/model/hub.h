// The Hugging Face Hub and its standard cache.
#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "model/download.h"

namespace otro::model {

// NAME or OWNER/NAME, perhaps with @REVISION, and nothing that looks like a file's name.
bool is_hub_name(const std::string& source);

// A file of a model, which is a folder or a Hub name. Only a file that is not in the cache yet is
// downloaded, and all of a model's files come from one commit.
std::filesystem::path find_model_file(const std::string& model, const std::string& file,
                                      bool offline, const Progress& progress);

// Nothing if the model has no such file, or if otro is offline and the cache has the model without
// it. Every other failure throws.
std::optional<std::filesystem::path> find_optional_model_file(const std::string& model,
                                                              const std::string& file, bool offline,
                                                              const Progress& progress);

}  // namespace otro::model
