#pragma once

#include <memory>

#include "audit/process/compare.h"

namespace otro::audit {

// Steps through another program, from the moment that it opens `input` to its end.
std::unique_ptr<Tracer> step_command(const Context& context, std::vector<std::string> words,
                                     std::string input);

}  // namespace otro::audit
