#pragma once

#include <string_view>

namespace otro::chat {

// Templates choose by these, so they count as a chat's shape. Every other string in it is secret.
constexpr bool has_public_value(std::string_view key) { return key == "role" || key == "type"; }

}  // namespace otro::chat
