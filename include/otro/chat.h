// Chats. The template sees only their shape: the contents are spliced in obliviously.
#pragma once

#include "otro/tokenizer.h"

namespace otro {

// Public: roles, keys, the size of each text, and all that is not passed through hide().
// It keeps copies of the secrets, and wipes them.
class Chat {
 public:
  Chat();
  Chat(Chat&&) noexcept;
  Chat& operator=(Chat&&) noexcept;
  ~Chat();

  // A list of messages, or an object with "messages" and perhaps "tools", "documents" and
  // "chat_template_kwargs". Parsing JSON is not oblivious. In messages and documents, every number
  // is a secret, and every string but a "role" or "type".
  static Chat from_json(std::string_view json);

  Chat& add(std::string_view role, std::string_view content);

  // For richer messages and for variables, write JSON with the result of hide() for each secret.
  std::string hide(std::string_view text);
  std::string hide_number(std::string_view digits);
  Chat& add_json(std::string_view message);
  Chat& set_json(std::string_view variable, std::string_view value);

 private:
  friend struct Internals;
  struct State;
  std::unique_ptr<State> state_;
};

struct ChatOptions {
  bool add_generation_prompt = true;    // Ends with the start of the assistant's turn.
  bool continue_final_message = false;  // Ends inside the last message instead.
  bool trust_contents = false;          // Lets the contents give control tokens.
  std::string chat_template = {};       // In place of the model's own.
  // For truncation, padding and the limit. The template decides on BOS.
  EncodeOptions encoding = {};
};

// For a caller that must have text. Its size is public.
struct ChatText {
  std::string text;
  std::vector<uint8_t> untrusted;  // For EncodeOptions.
};

}  // namespace otro
