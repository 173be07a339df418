// Serves the library's API over standard input and output, for the Python tests (tests/driver.py).
// Payloads are classified, so Memcheck can check the calls that the command line does not make.

#include <iostream>
#include <optional>

#include "ct/declassify.h"
#include "otro/session.h"

namespace {

enum Operation : uint32_t {
  kLoad,
  kLoadBytes,
  kEncode,
  kDecode,
  kStream,
  kEncodeInto,
  kDecodeInto,
  kChunks,
  kOpenSession,
  kCountEpochs
};
enum Flag : uint32_t { kInSession = 1, kNoSpecial = 2, kSplitSpecial = 4, kSkipSpecial = 8 };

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

std::string all_chunks(otro::Chunks chunks) {
  std::string answer;
  for (auto ids = chunks.next(); !ids.empty(); ids = chunks.next()) {
    answer += with_length(ids.size(), bytes_of(ids));
  }
  return answer;
}

std::string serve(const otro::Tokenizer& tokenizer, Request request, std::span<char> payload) {
  const auto has = [&](Flag flag) { return (request.flags & flag) != 0; };
  const otro::EncodeOptions encoding{!has(kNoSpecial), has(kSplitSpecial)};
  const otro::DecodeOptions decoding{has(kSkipSpecial)};
  const std::span ids(reinterpret_cast<const uint32_t*>(payload.data()), payload.size() / 4);
  otro::ct::classify(payload.data(), payload.size());
  otro::ct::classify(&request.length, sizeof request.length);

  if (request.operation == kEncode)
    return bytes_of(tokenizer.encode({payload.data(), payload.size()}, encoding));
  if (request.operation == kDecode) return tokenizer.decode(ids, decoding);
  if (request.operation == kStream) return frames_of(tokenizer.stream(decoding), ids);
  if (request.operation == kChunks) {
    return all_chunks(
        tokenizer.chunks({payload.data(), payload.size()}, request.capacity, encoding));
  }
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

// Loading opens a session on the plain engine, and kOpenSession one on any.
class Server {
 public:
  std::string handle(Request request, std::string& payload) {
    if (request.operation <= kLoadBytes) {
      session_.reset();
      tokenizer_ = request.operation == kLoad ? otro::Tokenizer::load(payload)
                                              : otro::Tokenizer::from_bytes(payload);
      return open({otro::Engine::kPlain});
    }
    if (!session_) throw otro::Error("no tokenizer");
    if (request.operation == kOpenSession) {
      return open({static_cast<otro::Engine>(request.flags), request.length, request.capacity});
    }
    if (request.operation == kCountEpochs) return std::to_string(session_->stats().epochs);
    return serve((request.flags & kInSession) != 0 ? *session_ : *tokenizer_, request, payload);
  }

 private:
  std::string open(const otro::EngineOptions& options) {
    session_ = otro::Sessions(*tokenizer_, options).open("");
    return "";
  }

  std::optional<otro::Tokenizer> tokenizer_;
  std::optional<otro::Session> session_;
};

}  // namespace

int main() {
  std::ios::sync_with_stdio(false);
  Server server;
  for (Request request{}; std::cin.read(reinterpret_cast<char*>(&request), sizeof request);) {
    std::string payload(request.size, '\0');
    std::cin.read(payload.data(), request.size);
    try {
      answer(false, server.handle(request, payload));
    } catch (const otro::Error& error) {
      answer(true, error.what());
    }
  }
}
