#pragma once

#include "text/pipeline.h"

namespace otro::text {

struct BuiltPipeline {
  Pipeline pipeline;
  // Of each added token, as it is matched and decoded: normalized, if it has that flag.
  std::vector<std::string> added_contents;
};

BuiltPipeline build_pipeline(const model::Spec& spec, const model::Vocabulary& vocabulary);

}  // namespace otro::text
