/* Calls all of the C API, and prints what it gets. */
#include <otro/otro.h>
#include <stdio.h>
#include <stdlib.h>

static void check(otro_error* error) {
  if (error == NULL) return;
  printf("%s\n", otro_error_message(error));
  otro_error_free(error);
}

static void show(otro_ids* ids) {
  for (size_t i = 0; i < ids->size; ++i) printf("%d ", (int)ids->data[i]);
  printf("\n");
  otro_ids_free(ids);
}

static void stream_out(const otro_tokenizer* tokenizer, otro_ids ids) {
  otro_stream* stream;
  check(otro_stream_new(tokenizer, true, &stream));
  char* frame = malloc(otro_stream_frame_size(stream));
  size_t length;
  for (size_t i = 0; i < ids.size; ++i) {
    check(otro_stream_push(stream, ids.data[i], frame, &length));
    printf("%.*s", (int)length, frame);
  }
  check(otro_stream_finish(stream, frame, &length));
  printf(" %zu\n", length);
  free(frame);
  otro_stream_free(stream);
}

int main(int argc, char** argv) {
  const otro_text texts[] = {{"the end", 7}, {"<|end|>", 7}, {"\xFF", 1}};
  otro_tokenizer* tokenizer;
  otro_ids ids, lists[2];
  otro_text text;
  check(otro_load_bytes("{", 1, &tokenizer));
  check(otro_load(argv[argc - 1], &tokenizer));
  check(otro_encode(tokenizer, texts[2], NULL, &ids));

  check(otro_encode(tokenizer, texts[0], &(otro_encode_options){.pad_to = 8}, &ids));
  check(otro_decode(tokenizer, ids, true, &text));
  printf("%s\n", text.data);
  otro_text_free(&text);
  stream_out(tokenizer, ids);
  show(&ids);
  check(otro_encode_batch(tokenizer, texts, 2, &(otro_encode_options){.no_special = true}, 2, lists));
  show(&lists[0]);
  show(&lists[1]);
  check(otro_encode_chat(tokenizer, &(otro_message){"user", texts[1]}, 1, NULL, &ids));
  show(&ids);

  uint32_t fixed[8];
  char answer[16];
  size_t count, length;
  check(otro_encode_into(tokenizer, texts[0], 3, NULL, fixed, 8, &count));
  check(otro_decode_into(tokenizer, (otro_ids){fixed, 8}, true, answer, sizeof answer, &length));
  printf("%s %zu\n", answer, length);

  otro_sessions* sessions;
  otro_tokenizer* session;
  otro_chunks* chunks;
  check(otro_sessions_new(tokenizer, OTRO_POOL, 0, &sessions));
  check(otro_sessions_open(sessions, "client", &session));
  check(otro_chunks_new(session, texts[0], 2, NULL, &chunks));
  check(otro_chunks_next(chunks, &ids));
  show(&ids);
  check(otro_sessions_close(sessions, "client"));
  check(otro_chunks_next(chunks, &ids));
  otro_chunks_free(chunks);
  otro_tokenizer_free(session);
  otro_sessions_free(sessions);
  otro_tokenizer_free(tokenizer);
}
