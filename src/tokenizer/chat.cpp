#include "otro/chat.h"

#include <charconv>
#include <cmath>

#include "chat/secret_keys.h"
#include "ct/declassify.h"
#include "model/json.h"
#include "model/spec.h"
#include "tokenizer/compiled.h"

namespace otro {
namespace {

using simdjson::dom::element;

void append_item(std::string& list, std::string_view item) {
  list.append(list.empty() ? "" : ",").append(item);
}

// As Python prints it.
std::string number_text(element number) {
  if (number.type() != simdjson::dom::element_type::DOUBLE) return simdjson::minify(number);
  const double value = number.get_double().value();
  const bool is_fixed = value == 0 || (std::abs(value) >= 1e-4 && std::abs(value) < 1e16);
  char digits[32];
  const auto format = is_fixed ? std::chars_format::fixed : std::chars_format::scientific;
  const std::string text(digits, std::to_chars(digits, std::end(digits), value, format).ptr);
  return is_fixed && !text.contains('.') ? text + ".0" : text;
}

std::string with_secrets_hidden(Chat& chat, element value, std::string_view key = "") {
  std::string items;
  if (value.is_array()) {
    for (const element item : value) append_item(items, with_secrets_hidden(chat, item));
    return "[" + items + "]";
  }
  if (value.is_object()) {
    for (const auto [name, member] : simdjson::dom::object(value)) {
      append_item(items, in_quotes(name) + ":" + with_secrets_hidden(chat, member, name));
    }
    return "{" + items + "}";
  }
  if (value.is_number()) return chat.hide_number(number_text(value));
  if (!value.is_string() || chat::has_public_value(key)) return simdjson::minify(value);
  return chat.hide(value.get_string().value());
}

}  // namespace

struct Chat::State {
  // From here on Memcheck follows the secret, even if it came out of a JSON parser.
  std::string keep(std::string_view kind, std::string_view secret) {
    ct::Bytes& copy = secrets.emplace_back(secret.size());
    ct::copy(ct::from_caller(secret.data()), secret.size(), copy.data());
    ct::classify(copy.data(), copy.size());
    return "{\"$" + std::string(kind) + "\":" + std::to_string(secrets.size() - 1) + "}";
  }

  std::string messages;
  std::string variables;
  std::vector<ct::Bytes> secrets;
};

Chat::Chat() : state_(std::make_unique<State>()) {}
Chat::Chat(Chat&&) noexcept = default;
Chat& Chat::operator=(Chat&&) noexcept = default;
Chat::~Chat() = default;

std::string Chat::hide(std::string_view text) {
  return text.empty() ? "\"\"" : state_->keep("secret", text);
}

std::string Chat::hide_number(std::string_view digits) { return state_->keep("number", digits); }

Chat& Chat::add(std::string_view role, std::string_view content) {
  return add_json(R"({"role":)" + in_quotes(role) + R"(,"content":)" + hide(content) + "}");
}

Chat& Chat::add_json(std::string_view message) {
  append_item(state_->messages, message);
  return *this;
}

Chat& Chat::set_json(std::string_view variable, std::string_view value) {
  append_item(state_->variables, in_quotes(variable).append(":").append(value));
  return *this;
}

Chat Chat::from_json(std::string_view json) {
  json = without_byte_order_mark(json);
  if (!simdjson::validate_utf8(json)) fail("a chat must be saved as UTF-8");
  simdjson::dom::parser parser;
  element root;
  if (parser.parse(json.data(), json.size()).get(root) != simdjson::SUCCESS) {
    fail(R"(not a chat in JSON, like [{"role": "user", "content": "Hello"}])");
  }
  const model::Json request(root, "the chat");
  Chat chat;
  for (const model::Json& message : (root.is_object() ? request["messages"] : request).items()) {
    if (!message.as<element>().is_object() || !message.find("role")) {
      fail(R"(each message must be an object with a "role")");
    }
    chat.add_json(with_secrets_hidden(chat, message.as<element>()));
  }
  if (!root.is_object()) return chat;
  if (const auto more = request.find("chat_template_kwargs")) {
    for (const auto [name, value] : more->as<simdjson::dom::object>()) {
      chat.set_json(name, simdjson::minify(value));
    }
  }
  if (const auto tools = request.find("tools")) {
    chat.set_json("tools", simdjson::minify(tools->as<element>()));
  }
  if (const auto documents = request.find("documents")) {
    chat.set_json("documents", with_secrets_hidden(chat, documents->as<element>()));
  }
  return chat;
}

std::string Internals::request_for(const Chat& chat, const ChatOptions& options) {
  const bool adds_prompt = options.add_generation_prompt && !options.continue_final_message;
  std::string request = join(
      std::boolalpha, R"({"add_generation_prompt":)", adds_prompt, R"(,"continue_final_message":)",
      options.continue_final_message, R"(,"trust_contents":)", options.trust_contents,
      R"(,"template":)", in_quotes(options.chat_template), R"(,"messages":[)",
      chat.state_->messages, R"(],"variables":{)", chat.state_->variables, "}}");
  std::ranges::replace(request, '\n', ' ');
  return request + '\n';
}

std::span<const ct::Bytes> Internals::secrets_of(const Chat& chat) { return chat.state_->secrets; }

}  // namespace otro
