#include <thread>

#include "cli/encode_job.h"

namespace otro::cli {
namespace {

void add_chat_options(CLI::App& command, EncodeJob& job) {
  ChatOptions& options = job.chat_options;
  auto* chat = command.add_flag("--chat", job.is_chat,
                                "Apply the chat template. Each FILE is a list of messages in JSON, "
                                "whose parsing is not oblivious; --role is");
  command.add_option("--role", job.roles, "With --chat: each FILE is one message, in these roles")
      ->delimiter(',')
      ->allow_extra_args(false)
      ->type_name("ROLE,...")
      ->needs(chat);
  command
      .add_flag_callback(
          "--no-generation-prompt", [&options] { options.add_generation_prompt = false; },
          "Do not end with the start of the assistant's turn")
      ->needs(chat);
  command.add_flag("--trust-contents", options.trust_contents, "Let messages give control tokens")
      ->needs(chat);
  command.add_option("--chat-template", job.template_path, "A Jinja file, in place of the model's")
      ->type_name("FILE")
      ->needs(chat);
  chat->excludes("--no-special", "--split-special");
}

void add_data_set_options(CLI::App& command, EncodeJob& job) {
  auto* jsonl = command.add_option(
      "--jsonl", job.field,
      "Encode this field of each line's JSON object. Parsing JSON is not oblivious");
  jsonl->type_name("FIELD")->excludes("--role");
  job.threads = std::thread::hardware_concurrency();
  const auto set_threads = [&job](size_t count) {
    job.threads = job.chat_options.encoding.threads = count;
  };
  command
      .add_option_function<size_t>(
          "--threads", set_threads,
          "The most threads (default: 1, or with --jsonl one for each core)")
      ->check(CLI::Range(1, 1024).description(""))
      ->type_name("N");
}

}  // namespace

void add_encode(CLI::App& app) {
  const auto job = std::make_shared<EncodeJob>();
  EncodeOptions& options = job->chat_options.encoding;
  CLI::App& command = *app.add_subcommand("encode", "Turn each file into token ids");
  job->choice.add_options(command);
  job->engine.add_options(command);
  command.add_flag_callback(
      "--no-special", [&options] { options.add_special = false; },
      "Leave out the template's tokens, such as BOS");
  command.add_flag("--split-special", options.split_special,
                   "Treat special tokens typed in the text as text");
  auto* pad_to =
      command.add_option("--pad-to", options.pad_to, "Hide the count: pad to a multiple of N");
  pad_to->check(CLI::Range(1U, kMaxPadTo).description(""))->type_name("N");
  command
      .add_option_function<int64_t>(
          "--pad-id", [&options](int64_t id) { options.pad_id = static_cast<uint32_t>(id); },
          "Pad with this id, not -1")
      ->check(CLI::Range(int64_t{-1}, int64_t{UINT32_MAX}).description(""))
      ->type_name("ID")
      ->needs(pad_to);
  command.add_option("--format", job->format, "Output format (default json)")
      ->check(CLI::IsMember({"json", "u32", "count", "tokens"}));
  add_chat_options(command, *job);
  add_data_set_options(command, *job);
  add_limit_option(command, options.max_bytes);
  command.add_option("FILE", job->paths, "UTF-8 text; none or - is standard input");
  command.callback([job] { job->run(); });
}

}  // namespace otro::cli
