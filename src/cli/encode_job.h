#pragma once

#include <optional>

#include "cli/commands.h"
#include "otro/chat.h"

namespace otro::cli {

struct EncodeJob {
  void run();

  TokenizerChoice choice;
  EngineChoice engine;
  ChatOptions chat_options;  // With the options for any text inside.
  std::string format = "json";
  std::vector<std::string> paths = {"-"};
  bool is_chat = false;
  std::vector<std::string> roles;
  std::string template_path;
  std::optional<std::string> field;
  size_t threads = 1;
};

}  // namespace otro::cli
