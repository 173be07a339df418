#include "format/secret_file.h"
#include "otro/chat.h"
#include "otro/otro.h"
#include "otro/session.h"

// NOLINTBEGIN(readability-identifier-naming): C names them.
struct otro_error {
  std::string message;
};
struct otro_tokenizer : otro::Tokenizer {};
struct otro_sessions : otro::Sessions {};
struct otro_chunks : otro::Chunks {};
struct otro_stream : otro::DecodeStream {};
// NOLINTEND(readability-identifier-naming)

namespace {

otro_error out_of_memory{"out of memory"};

template <class Work>
otro_error* attempt(Work work) noexcept try {
  try {
    work();
    return nullptr;
  } catch (const std::bad_alloc&) {
    throw;
  } catch (const std::exception& error) {
    return new otro_error{error.what()};
  }
} catch (const std::bad_alloc&) {
  return &out_of_memory;
}

std::string_view view(otro_text text) { return {text.data, text.size}; }

otro::EncodeOptions options_from(const otro_encode_options* given, size_t text_size) {
  if (given == nullptr) return {};
  return {.add_special = !given->no_special,
          .split_special = given->split_special,
          .pad_to = std::max(given->pad_to, 1U),
          .max_ids = given->max_ids == 0 ? SIZE_MAX : given->max_ids,
          .untrusted = {given->untrusted, given->untrusted == nullptr ? 0 : text_size}};
}

template <class Result, class Container>
Result hand_over(Container given) {
  const otro::format::Wiped held(std::move(given));
  auto* copy = new Container::value_type[held.items.size() + 1]();
  otro::ct::copy(held.items.data(), held.items.size(), copy);
  return {copy, held.items.size()};
}

template <class Result>
void take_back(Result* result) {
  if (result == nullptr || result->data == nullptr) return;
  otro::ct::wipe(const_cast<void*>(static_cast<const void*>(result->data)),
                 result->size * sizeof *result->data);
  delete[] result->data;
  *result = {};
}

}  // namespace

const char* otro_error_message(const otro_error* error) { return error->message.c_str(); }
void otro_error_free(otro_error* error) {
  if (error != &out_of_memory) delete error;
}
void otro_ids_free(otro_ids* ids) { take_back(ids); }
void otro_text_free(otro_text* text) { take_back(text); }
void otro_tokenizer_free(otro_tokenizer* tokenizer) { delete tokenizer; }
void otro_chunks_free(otro_chunks* chunks) { delete chunks; }
void otro_stream_free(otro_stream* stream) { delete stream; }
void otro_sessions_free(otro_sessions* sessions) { delete sessions; }

otro_error* otro_load(const char* source, otro_tokenizer** tokenizer) {
  return attempt([&] { *tokenizer = new otro_tokenizer{otro::Tokenizer::load(source)}; });
}

otro_error* otro_load_bytes(const void* bytes, size_t size, otro_tokenizer** tokenizer) {
  const std::string_view file(static_cast<const char*>(bytes), size);
  return attempt([&] { *tokenizer = new otro_tokenizer{otro::Tokenizer::from_bytes(file)}; });
}

otro_error* otro_encode(const otro_tokenizer* tokenizer, otro_text text,
                        const otro_encode_options* options, otro_ids* ids) {
  return attempt([&] {
    *ids = hand_over<otro_ids>(tokenizer->encode(view(text), options_from(options, text.size)));
  });
}

otro_error* otro_encode_batch(const otro_tokenizer* tokenizer, const otro_text* texts, size_t count,
                              const otro_encode_options* options, size_t threads, otro_ids* lists) {
  std::fill_n(lists, count, otro_ids{});
  return attempt([&] {
    if (options != nullptr && options->untrusted != nullptr)
      throw otro::Error("a batch takes no mask");
    std::vector<std::string_view> views(count);
    std::transform(texts, texts + count, views.begin(), view);
    auto results = tokenizer->encode_batch(views, options_from(options, 0), {threads});
    for (size_t i = 0; i < count; ++i) lists[i] = hand_over<otro_ids>(std::move(results[i]));
  });
}

otro_error* otro_encode_chat(const otro_tokenizer* tokenizer, const otro_message* messages,
                             size_t count, const otro_encode_options* options, otro_ids* ids) {
  return attempt([&] {
    otro::Chat chat;
    for (const auto& [role, content] : std::span(messages, count)) chat.add(role, view(content));
    const otro_encode_options given = options == nullptr ? otro_encode_options{} : *options;
    const otro::ChatOptions how{.add_generation_prompt = !given.no_generation_prompt,
                                .trust_contents = given.trust_contents,
                                .encoding = options_from(options, 0)};
    *ids = hand_over<otro_ids>(tokenizer->encode_chat(chat, how));
  });
}

otro_error* otro_decode(const otro_tokenizer* tokenizer, otro_ids ids, bool skip_special,
                        otro_text* text) {
  return attempt([&] {
    *text = hand_over<otro_text>(tokenizer->decode({ids.data, ids.size}, {skip_special}));
  });
}

otro_error* otro_encode_into(const otro_tokenizer* tokenizer, otro_text buffer, size_t length,
                             const otro_encode_options* options, uint32_t* ids, size_t capacity,
                             size_t* count) {
  return attempt([&] {
    *count = tokenizer->encode_into(view(buffer), length, {ids, capacity},
                                    options_from(options, buffer.size));
  });
}

otro_error* otro_decode_into(const otro_tokenizer* tokenizer, otro_ids ids, bool skip_special,
                             char* text, size_t capacity, size_t* length) {
  return attempt([&] {
    *length = tokenizer->decode_into({ids.data, ids.size}, {text, capacity}, {skip_special});
  });
}

otro_error* otro_chunks_new(const otro_tokenizer* tokenizer, otro_text text, size_t ids_per_chunk,
                            const otro_encode_options* options, otro_chunks** chunks) {
  return attempt([&] {
    *chunks = new otro_chunks{
        tokenizer->chunks(view(text), ids_per_chunk, options_from(options, text.size))};
  });
}

otro_error* otro_chunks_next(otro_chunks* chunks, otro_ids* ids) {
  return attempt([&] { *ids = hand_over<otro_ids>(chunks->next()); });
}

otro_error* otro_stream_new(const otro_tokenizer* tokenizer, bool skip_special,
                            otro_stream** stream) {
  return attempt([&] { *stream = new otro_stream{tokenizer->stream({skip_special})}; });
}

size_t otro_stream_frame_size(const otro_stream* stream) { return stream->frame_size(); }

otro_error* otro_stream_push(otro_stream* stream, uint32_t id, char* frame, size_t* length) {
  return attempt([&] { *length = stream->push(id, {frame, stream->frame_size()}); });
}

otro_error* otro_stream_finish(otro_stream* stream, char* frame, size_t* length) {
  return attempt([&] { *length = stream->finish({frame, stream->frame_size()}); });
}

otro_error* otro_sessions_new(const otro_tokenizer* tokenizer, otro_engine engine,
                              size_t memory_budget, otro_sessions** sessions) {
  return attempt([&] {
    if (static_cast<unsigned>(engine) > OTRO_PLAIN) throw otro::Error("no such engine");
    otro::EngineOptions options{static_cast<otro::Engine>(engine)};
    if (memory_budget != 0) options.memory_budget = memory_budget;
    *sessions = new otro_sessions{otro::Sessions(*tokenizer, options)};
  });
}

otro_error* otro_sessions_open(otro_sessions* sessions, const char* client_id,
                               otro_tokenizer** session) {
  return attempt([&] { *session = new otro_tokenizer{sessions->open(client_id)}; });
}

otro_error* otro_sessions_close(otro_sessions* sessions, const char* client_id) {
  return attempt([&] { sessions->close(client_id); });
}
