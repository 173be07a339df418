// UTF-8 helpers for public strings. They branch on the text: never give them a prompt.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace otro {

constexpr char32_t kCodePointLimit = 0x110000;

constexpr bool is_continuation_byte(char byte) { return (byte & 0xC0) == 0x80; }

constexpr std::string_view without_byte_order_mark(std::string_view text) {
  return text.substr(text.starts_with("\xEF\xBB\xBF") ? 3 : 0);
}

// The size of the well-formed character that `text` starts with, or zero if there is none.
size_t first_character_size(std::string_view text);
// Takes well-formed UTF-8.
std::u32string to_code_points(std::string_view text);
std::string replace_all(std::string_view text, std::string_view from, std::string_view to);
// `text` as a JSON string, which also keeps it on one line of a message.
std::string in_quotes(std::string_view text);

}  // namespace otro
