/* otro for C, and for Rust, Go and whatever else calls C. otro/tokenizer.h says what is secret.
 *
 * A call that can fail returns NULL when it succeeds, and else an error for the caller to free.
 * Threads can share a tokenizer. Zeroed options, or NULL for them, are the defaults. */
#ifndef OTRO_OTRO_H
#define OTRO_OTRO_H

/* NOLINTBEGIN: this is C. */
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define OTRO_PAD_ID 0xFFFFFFFFu

typedef struct otro_error otro_error;
typedef struct otro_tokenizer otro_tokenizer;
typedef struct otro_sessions otro_sessions;
typedef struct otro_chunks otro_chunks;
typedef struct otro_stream otro_stream;

/* UTF-8. In a result it is followed by a zero byte. */
typedef struct {
  const char* data;
  size_t size;
} otro_text;

typedef struct {
  const uint32_t* data;
  size_t size;
} otro_ids;

typedef struct {
  const char* role;
  otro_text content;
} otro_message;

typedef struct {
  bool no_special;
  bool split_special;
  bool no_generation_prompt; /* For chats, like the next. */
  bool trust_contents;
  uint32_t pad_to;          /* Pads with OTRO_PAD_ID to a multiple of this. */
  size_t max_ids;           /* Cuts the ids off on the right. */
  const uint8_t* untrusted; /* For one text: a byte for each of its bytes. */
} otro_encode_options;

typedef enum { OTRO_SCAN, OTRO_POOL, OTRO_SQRT, OTRO_PATH, OTRO_PLAIN } otro_engine;

const char* otro_error_message(const otro_error* error);
void otro_error_free(otro_error* error);
/* These two wipe a result, and set it to empty. */
void otro_ids_free(otro_ids* ids);
void otro_text_free(otro_text* text);

/* A tokenizer.json, a folder that holds one, a compiled file or a Hub name. */
otro_error* otro_load(const char* source, otro_tokenizer** tokenizer);
otro_error* otro_load_bytes(const void* bytes, size_t size, otro_tokenizer** tokenizer);
void otro_tokenizer_free(otro_tokenizer* tokenizer);

otro_error* otro_encode(const otro_tokenizer* tokenizer, otro_text text,
                        const otro_encode_options* options, otro_ids* ids);
otro_error* otro_encode_batch(const otro_tokenizer* tokenizer, const otro_text* texts, size_t count,
                              const otro_encode_options* options, size_t threads, otro_ids* lists);
otro_error* otro_encode_chat(const otro_tokenizer* tokenizer, const otro_message* messages,
                             size_t count, const otro_encode_options* options, otro_ids* ids);
otro_error* otro_decode(const otro_tokenizer* tokenizer, otro_ids ids, bool skip_special,
                        otro_text* text);

/* Only the sizes of the buffers are public. A result above `capacity` means that it did not fit. */
otro_error* otro_encode_into(const otro_tokenizer* tokenizer, otro_text buffer, size_t length,
                             const otro_encode_options* options, uint32_t* ids, size_t capacity,
                             size_t* count);
otro_error* otro_decode_into(const otro_tokenizer* tokenizer, otro_ids ids, bool skip_special,
                             char* text, size_t capacity, size_t* length);

otro_error* otro_chunks_new(const otro_tokenizer* tokenizer, otro_text text, size_t ids_per_chunk,
                            const otro_encode_options* options, otro_chunks** chunks);
/* Empty after the last. */
otro_error* otro_chunks_next(otro_chunks* chunks, otro_ids* ids);
void otro_chunks_free(otro_chunks* chunks);

/* Each `frame` has room for otro_stream_frame_size() bytes. */
otro_error* otro_stream_new(const otro_tokenizer* tokenizer, bool skip_special,
                            otro_stream** stream);
size_t otro_stream_frame_size(const otro_stream* stream);
otro_error* otro_stream_push(otro_stream* stream, uint32_t id, char* frame, size_t* length);
otro_error* otro_stream_finish(otro_stream* stream, char* frame, size_t* length);
void otro_stream_free(otro_stream* stream);

/* A session is a tokenizer, and is freed like one. A `memory_budget` of zero is the default. */
otro_error* otro_sessions_new(const otro_tokenizer* tokenizer, otro_engine engine,
                              size_t memory_budget, otro_sessions** sessions);
otro_error* otro_sessions_open(otro_sessions* sessions, const char* client_id,
                               otro_tokenizer** session);
otro_error* otro_sessions_close(otro_sessions* sessions, const char* client_id);
void otro_sessions_free(otro_sessions* sessions);

#ifdef __cplusplus
}
#endif
/* NOLINTEND */
#endif
