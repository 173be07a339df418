#include "base/public_text.h"

#include <simdjson.h>

#include <bit>
#include <cstdint>

namespace otro {
namespace {

size_t size_from_lead(char lead) {
  return static_cast<size_t>(std::max(1, std::countl_one(static_cast<uint8_t>(lead))));
}

}  // namespace

size_t first_character_size(std::string_view text) {
  if (static_cast<uint8_t>(text[0]) < 0x80) return 1;
  const size_t size = size_from_lead(text[0]);
  return size <= text.size() && simdjson::validate_utf8(text.data(), size) ? size : 0;
}

std::u32string to_code_points(std::string_view text) {
  std::u32string points;
  for (const char byte : text) {
    const char32_t bits = static_cast<uint8_t>(byte);
    if (is_continuation_byte(byte) && !points.empty()) {
      points.back() = points.back() << 6 | (bits & 0x3F);
    } else {
      points += bits < 0x80 ? bits : bits & 0x7FU >> size_from_lead(byte);
    }
  }
  return points;
}

std::string replace_all(std::string_view text, std::string_view from, std::string_view to) {
  std::string result;
  for (size_t at = 0; (at = text.find(from)) != std::string_view::npos;) {
    result.append(text.substr(0, at)).append(to);
    text.remove_prefix(at + from.size());
  }
  return result.append(text);
}

std::string in_quotes(std::string_view text) {
  std::string result = "\"";
  for (const char byte : text) {
    if (const size_t at = std::string_view("\"\\\n\r\t").find(byte); at != std::string_view::npos) {
      result += {'\\', "\"\\nrt"[at]};
    } else if (static_cast<uint8_t>(byte) < 0x20) {
      result += {'\\', 'u', '0', '0', "01"[byte >> 4], "0123456789abcdef"[byte & 15]};
    } else {
      result += byte;
    }
  }
  return result += '"';
}

}  // namespace otro
