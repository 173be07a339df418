// What a chat template does with the contents of a chat of one shape. A plan is public.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace otro::chat {

// Every step gives a text. As a condition, a text holds if it is not empty.
enum class Op : uint8_t {
  kLiteral,  // `text`, which is trusted.
  kSecret,   // The secret of that `number`.
  kJoin,     // All the inputs.
  kChoose,   // The second input if the first holds, and else the third.
  kStrip,  // Without the characters of `text`: at the start for `number` 1, the end for 2, or both.
  kField,  // Python's split(text, limit)[number].
  kSlice,  // Python's [number:limit].
  kReplace,   // With the second input, a literal, in place of each `text`, which is no shorter.
  kEscape,    // As inside a JSON string.
  kContains,  // These three look for `text`.
  kStarts,
  kEnds,
  kSame,
  kForbid,  // If the input holds, the chat is refused with the message `text`.
};

struct Step {
  Op op;
  std::vector<size_t> inputs;  // Earlier steps.
  std::string text;
  int32_t number;
  int32_t limit;
};

// The last step gives the prompt.
using Plan = std::vector<Step>;

// Reads an answer of jinja/otro_serve.py, and throws if that is a refusal.
Plan parse_plan(std::string_view answer);

}  // namespace otro::chat
