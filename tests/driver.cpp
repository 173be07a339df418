// Serves the library's API over standard input and output, for the Python tests (tests/driver.py).
// Payloads are classified, so Memcheck can check the calls that the command line does not make.

#include <iostream>
#include <optional>

#include "ct/declassify.h"
#include "otro/tokenizer.h"

namespace {

enum Operation : uint32_t {
  kLoad,
  kLoadBytes,
  kEncode,
  kDecode,
  kStream,
  kEncodeInto,
  kDecodeInto
};
enum Flag : uint32_t { kPlain = 1, kNoSpecial = 2, kSplitSpecial = 4, kSkipSpecial = 8 };

struct Request {
  uint32_t operation;
  uint32_t flags;
  uint32_t length;
  uint32_t capacity;
  uint32_t size;
};

template <class Items>
std::string bytes_of(const Items& items) {
  return {reinterpret_cast<const char*>(std::data(items)), std::span(items).size_bytes()};
}

std::string with_length(size_t length, const std::string& bytes) {
  const uint32_t prefix[] = {static_cast<uint32_t>(length)};
  return bytes_of(prefix) + bytes;
}

std::string frames_of(otro::DecodeStream stream, std::span<const uint32_t> ids) {
  std::string frames;
  std::string frame(stream.frame_size(), '?');
  for (size_t i = 0; i <= ids.size(); ++i) {
    const size_t length = i < ids.size() ? stream.push(ids[i], frame) : stream.finish(frame);
    frames += with_length(length, frame);
  }
  return frames;
}

std::string serve(const otro::Tokenizer& tokenizer, Request request, std::span<char> payload) {
  const auto has = [&](Flag flag) { return (request.flags & flag) != 0; };
  const otro::Engine engine = has(kPlain) ? otro::Engine::kPlain : otro::Engine::kScan;
  const otro::EncodeOptions encoding{engine, !has(kNoSpecial), has(kSplitSpecial)};
  const otro::DecodeOptions decoding{engine, has(kSkipSpecial)};
  const std::span ids(reinterpret_cast<const uint32_t*>(payload.data()), payload.size() / 4);
  otro::ct::classify(payload.data(), payload.size());
  otro::ct::classify(&request.length, sizeof request.length);

  if (request.operation == kEncode)
    return bytes_of(tokenizer.encode({payload.data(), payload.size()}, encoding));
  if (request.operation == kDecode) return tokenizer.decode(ids, decoding);
  if (request.operation == kStream) return frames_of(tokenizer.stream(decoding), ids);
  if (request.operation == kEncodeInto) {
    std::vector<uint32_t> out(request.capacity);
    const size_t count = tokenizer.encode_into(payload, request.length, out, encoding);
    return with_length(count, bytes_of(out));
  }
  std::string out(request.capacity, '?');
  const size_t length = tokenizer.decode_into(ids, out, decoding);
  return with_length(length, out);
}

void answer(bool failed, const std::string& bytes) {
  otro::ct::declassify(bytes.data(), bytes.size(), otro::ct::Reason::kOutput);
  std::cout << (failed ? 'E' : 'K') << with_length(bytes.size(), bytes);
}

}  // namespace

int main() {
  std::ios::sync_with_stdio(false);
  std::optional<otro::Tokenizer> tokenizer;
  for (Request request{}; std::cin.read(reinterpret_cast<char*>(&request), sizeof request);) {
    std::string payload(request.size, '\0');
    std::cin.read(payload.data(), request.size);
    try {
      if (request.operation <= kLoadBytes) {
        tokenizer.reset();
        tokenizer = request.operation == kLoad ? otro::Tokenizer::load(payload)
                                               : otro::Tokenizer::from_bytes(payload);
        answer(false, "");
      } else {
        answer(!tokenizer, tokenizer ? serve(*tokenizer, request, payload) : "no tokenizer");
      }
    } catch (const otro::Error& error) {
      answer(true, error.what());
    }
  }
}
