#pragma once

#include "model/spec.h"

namespace otro::model {

// Sets `control` on the tokens that untrusted text must not give: the special ones, and those that
// are a word between marks, like </tool_response> or [INST], unless that is a tag of HTML.
void mark_control_tokens(std::vector<AddedToken>& tokens);

}  // namespace otro::model
