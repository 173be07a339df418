#pragma once

#include "model/spec.h"

namespace otro::model {

// Untrusted text must not give a token with `control`. Beyond those that the file names, this sets
// it on the special ones, and on those that are a word between marks, like </tool_response> or
// [INST], unless that is a tag of HTML.
void mark_control_tokens(std::vector<AddedToken>& tokens);

}  // namespace otro::model
