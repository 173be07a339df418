#include "model/spelling.h"

#include <array>
#include <charconv>

namespace otro::model {
namespace {

constexpr int kNoByte = -1;

// Printable Latin-1 stands for itself. The other bytes take U+0100 onwards, in order.
constexpr auto kByteOfCharacter = [] {
  std::array<int, 0x144> bytes{};
  size_t next = 0x100;
  for (int byte = 0; byte < 0x100; ++byte) {
    const bool printable = (byte > ' ' && byte <= '~') || (byte > 0xA0 && byte != 0xAD);
    bytes[static_cast<size_t>(byte)] = printable ? byte : kNoByte;
    if (!printable) bytes[next++] = byte;
  }
  return bytes;
}();

}  // namespace

std::optional<std::string> from_byte_level(std::string_view token) {
  std::string bytes;
  for (size_t i = 0; i < token.size(); ++i) {
    size_t point = static_cast<uint8_t>(token[i]);
    if (point >= 0xE0) return std::nullopt;
    if (point >= 0x80) point = (point & 0x1F) << 6 | (token.at(++i) & 0x3F);
    if (point >= kByteOfCharacter.size() || kByteOfCharacter[point] == kNoByte) return std::nullopt;
    bytes += static_cast<char>(kByteOfCharacter[point]);
  }
  return bytes;
}

std::optional<uint8_t> fallback_byte(std::string_view token) {
  if (token.size() != 6 || !token.starts_with("<0x") || !token.ends_with('>')) return std::nullopt;
  uint8_t byte = 0;
  const char* digits = &token[token[3] == '+' ? 4 : 3];  // Rust's number parser takes a sign.
  if (std::from_chars(digits, &token[5], byte, 16).ptr != &token[5]) return std::nullopt;
  return byte;
}

}  // namespace otro::model
