#include <nanobind/stl/pair.h>

#include "base/fail.h"
#include "base/public_text.h"
#include "chat/secret_keys.h"
#include "otro/chat.h"
#include "python/tokenizer.h"

namespace otro::python {
namespace {

constexpr int kMaxDepth = 64;

std::string public_json(nb::handle value) {
  if (nb::isinstance<nb::str>(value)) return in_quotes(nb::cast<std::string>(value));
  if (value.is_none()) return "null";
  if (nb::isinstance<nb::bool_>(value)) return value.is(Py_True) ? "true" : "false";
  return nb::cast<std::string>(nb::module_::import_("json").attr("dumps")(value));
}

std::string with_secrets_hidden(Chat& chat, nb::handle value, int depth) {
  if (depth > kMaxDepth) fail("a message is nested over ", kMaxDepth, " deep");
  std::string items;
  if (nb::isinstance<nb::dict>(value)) {
    for (const auto [key, member] : nb::borrow<nb::dict>(value)) {
      if (!nb::isinstance<nb::str>(key)) throw nb::type_error("a message's keys must be str");
      const auto name = nb::cast<std::string>(key);
      const bool is_public = chat::has_public_value(name) && nb::isinstance<nb::str>(member);
      items.append(items.empty() ? "" : ",").append(in_quotes(name)).append(":");
      items += is_public ? public_json(member) : with_secrets_hidden(chat, member, depth + 1);
    }
    return "{" + items + "}";
  }
  if (nb::isinstance<nb::list>(value) || nb::isinstance<nb::tuple>(value)) {
    for (const nb::handle item : value) {
      items.append(items.empty() ? "" : ",").append(with_secrets_hidden(chat, item, depth + 1));
    }
    return "[" + items + "]";
  }
  if (value.is_none() || nb::isinstance<nb::bool_>(value)) return public_json(value);
  if (nb::isinstance<nb::int_>(value) || nb::isinstance<nb::float_>(value)) {
    return chat.hide_number(public_json(value));
  }
  return chat.hide(TextArgument(value).utf8());
}

// Takes the options out of the keywords. The rest are the template's variables.
ChatOptions take_options(const PyTokenizer& self, nb::kwargs& keywords) {
  ChatOptions options{.encoding = self.options};
  const auto take = [&]<class T>(const char* name, T& value) {
    if (!keywords.contains(name)) return;
    const nb::object given = keywords.attr("pop")(name);
    if (!given.is_none() && !nb::try_cast(given, value)) {
      throw nb::type_error(join(name, " has the wrong type").c_str());
    }
  };
  take("add_generation_prompt", options.add_generation_prompt);
  take("continue_final_message", options.continue_final_message);
  take("trust_contents", options.trust_contents);
  take("chat_template", options.chat_template);
  return options;
}

Chat to_chat(nb::handle messages, const nb::kwargs& variables) {
  Chat chat;
  for (const nb::handle message : items_of(messages, "messages")) {
    if (!nb::isinstance<nb::dict>(message) || !nb::borrow<nb::dict>(message).contains("role")) {
      throw nb::type_error("each message must be a dict with a 'role'");
    }
    chat.add_json(with_secrets_hidden(chat, message, 0));
  }
  for (const auto [key, value] : variables) {
    const auto name = nb::cast<std::string>(key);
    chat.set_json(name,
                  name == "documents" ? with_secrets_hidden(chat, value, 0) : public_json(value));
  }
  return chat;
}

PyEncoding encode_chat(PyTokenizer self, const Any& messages, nb::kwargs keywords) {
  const ChatOptions options = take_options(self, keywords);
  const Chat chat = to_chat(messages, keywords);
  return without_gil([&] { return self.wrap(self.tokenizer.encode_chat(chat, options)); });
}

std::vector<PyEncoding> encode_chats(PyTokenizer self, const Any& given,
                                     std::optional<size_t> threads, nb::kwargs keywords) {
  const ChatOptions options = take_options(self, keywords);
  std::vector<Chat> chats;
  for (const nb::handle messages : items_of(given, "chats"))
    chats.push_back(to_chat(messages, keywords));
  return without_gil(
      [&] { return self.wrap(self.tokenizer.encode_chats(chats, options, self.batch(threads))); });
}

std::pair<nb::str, nb::bytes> render_chat(const PyTokenizer& self, const Any& messages,
                                          nb::kwargs keywords) {
  const ChatOptions options = take_options(self, keywords);
  const Chat chat = to_chat(messages, keywords);
  ChatText result = without_gil([&] { return self.tokenizer.render_chat(chat, options); });
  const format::Wiped text(std::move(result.text));
  const format::Wiped mask(std::move(result.untrusted));
  return {to_str(text.items),
          to_bytes({reinterpret_cast<const char*>(mask.items.data()), mask.items.size()})};
}

}  // namespace

#define OTRO_CHAT "collections.abc.Iterable[collections.abc.Mapping[str, typing.Any]]"
#define OTRO_CHAT_KEYWORDS                                                     \
  "add_generation_prompt: bool = True, continue_final_message: bool = False, " \
  "trust_contents: bool = False, chat_template: str | None = None, **variables: typing.Any"

void bind_chats(TokenizerClass& type) {
  type.def("encode_chat", encode_chat, "messages"_a, "variables"_a,
           nb::sig("def encode_chat(self, messages: " OTRO_CHAT ", *, " OTRO_CHAT_KEYWORDS
                   ") -> Encoding"),
           "Applies the chat template, which sees only the chat's shape and `variables`, such as "
           "tools.")
      .def("encode_chats", encode_chats, "chats"_a, "threads"_a = nb::none(), "variables"_a,
           nb::sig("def encode_chats(self, chats: collections.abc.Iterable[" OTRO_CHAT
                   "], threads: int | None = None, *, " OTRO_CHAT_KEYWORDS ") -> list[Encoding]"))
      .def("render_chat", render_chat, "messages"_a, "variables"_a,
           nb::sig("def render_chat(self, messages: " OTRO_CHAT ", *, " OTRO_CHAT_KEYWORDS
                   ") -> tuple[str, bytes]"),
           "The prompt as text, whose length is public, and its mask for encode(untrusted=).");
}

}  // namespace otro::python
