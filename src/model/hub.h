// The Hugging Face Hub and its standard cache.
#pragma once

#include <filesystem>
#include <string>

#include "model/download.h"

namespace otro::model {

// NAME or OWNER/NAME, perhaps with @REVISION, and nothing that looks like a file's name.
bool is_hub_name(const std::string& source);

// The model's tokenizer.json in the cache. Only a file that is not there yet is downloaded.
std::filesystem::path find_on_hub(const std::string& name, bool offline, const Progress& progress);

}  // namespace otro::model
