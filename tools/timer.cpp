// Times library calls for tools/benchmark.py. Each line of input is a command and a path, and each
// line of output the seconds that one call took.

#include <chrono>
#include <iostream>
#include <optional>

#include "base/file.h"
#include "otro/session.h"

namespace {

// Repeats a short call until the clock can be trusted.
template <class Call>
double seconds_for(Call call) {
  const auto start = std::chrono::steady_clock::now();
  for (int calls = 1;; ++calls) {
    call();
    const std::chrono::duration<double> spent = std::chrono::steady_clock::now() - start;
    if (spent.count() > 0.005) return spent.count() / calls;
  }
}

double time_on_text(const otro::Tokenizer& tokenizer, const std::string& command,
                    std::string_view text) {
  if (command == "encode") return seconds_for([&] { tokenizer.encode(text); });
  if (command == "encode-pool") {
    const otro::Session session = otro::Sessions(tokenizer).open("");
    session.prepare_to_encode();
    return seconds_for([&] { session.encode(text); });
  }
  const std::vector<uint32_t> ids = tokenizer.encode(text);
  return seconds_for([&] { tokenizer.decode(ids); });
}

}  // namespace

int main() try {
  std::cout << std::unitbuf;
  std::optional<otro::Tokenizer> tokenizer;
  for (std::string command, path; std::cin >> command >> std::ws && std::getline(std::cin, path);) {
    if (command == "load" || !tokenizer) {
      tokenizer.reset();
      std::cout << seconds_for([&] { tokenizer = otro::Tokenizer::load(path); }) << '\n';
    } else {
      const auto text = otro::File::open(path).map();
      std::cout << time_on_text(*tokenizer, command, {text.data(), text.size()}) << '\n';
    }
  }
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 2;
}
