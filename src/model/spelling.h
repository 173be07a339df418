// The ways in which vocabularies write bytes.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace otro::model {

// ByteLevel writes each byte as one printable character. Nothing, if `token` has any other.
std::optional<std::string> from_byte_level(std::string_view token);

// The byte of a token such as <0x0A>.
std::optional<uint8_t> fallback_byte(std::string_view token);

}  // namespace otro::model
