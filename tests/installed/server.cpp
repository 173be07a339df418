#include <otro/chat.h>
#include <otro/session.h>

#include <cstdio>

int main(int /*argc*/, char** argv) try {
  const auto session = otro::Sessions(otro::Tokenizer::load(argv[1])).open("client");
  for (const uint32_t id : session.encode_chat(otro::Chat().add("user", "Hi"))) printf("%u ", id);
  session.encode("\xFF");
} catch (const otro::InputError& error) {
  printf("\nrefused at %zu\n", error.offset());
}
