#include "chat/splice.h"
#include "ct/declassify.h"
#include "otro/chat.h"
#include "text/cells.h"
#include "tokenizer/encoding.h"
#include "tokenizer/limit.h"

namespace otro {
namespace {

chat::Spliced splice_chat(const Compiled& compiled, const Chat& chat, const ChatOptions& options) {
  const size_t max_bytes = std::min(options.encoding.max_bytes, kHighestMaxBytes);
  size_t bytes = 0;
  for (const ct::Bytes& secret : Internals::secrets_of(chat)) bytes += secret.size();
  require_within(max_bytes, bytes, "the chat");
  const auto plan = compiled.planner().plan_for(Internals::request_for(chat, options));
  return chat::splice(*plan, Internals::secrets_of(chat), max_bytes);
}

}  // namespace

Encoding encode_spliced(const Compiled& compiled, SessionState* session, const Chat& chat,
                        const ChatOptions& options) {
  chat::Spliced prompt = splice_chat(compiled, chat, options);
  EncodeOptions how = options.encoding;
  how.as_transformers = true;
  how.untrusted = {ct::to_caller(prompt.untrusted.data()),
                   options.trust_contents ? 0 : prompt.untrusted.size()};
  Lease lease(session);
  prepare_cells(compiled, prompt.cells, how, false, lease.is_scan());
  Encoding encoding(compiled, std::move(prompt.cells), lease, {}, {}, how);
  lease.end_request();
  return encoding;
}

std::vector<uint32_t> Tokenizer::encode_chat(const Chat& chat) const {
  return encode_chat(chat, {});
}

std::vector<uint32_t> Tokenizer::encode_chat(const Chat& chat, const ChatOptions& options) const {
  return encode_spliced(*compiled_, session_.get(), chat, options).to_ids(options.encoding);
}

ChatText Tokenizer::render_chat(const Chat& chat, const ChatOptions& options) const {
  chat::Spliced prompt = splice_chat(*compiled_, chat, options);
  const size_t length = ct::declassify(prompt.length, ct::Reason::kOutputSize);
  ChatText result{std::string(length, '\0'), std::vector<uint8_t>(length)};
  prompt.cells.resize(length);
  text::to_bytes(prompt.cells, ct::from_caller(result.text.data()));
  if (!options.trust_contents) {
    ct::copy(prompt.untrusted.data(), length, ct::from_caller(result.untrusted.data()));
  }
  return result;
}

}  // namespace otro
