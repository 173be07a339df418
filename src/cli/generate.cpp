#include <fstream>
#include <iostream>

#include "cli/model_options.h"
#include "ct/declassify.h"
#include "format/id_writer.h"
#include "format/secret_file.h"
#include "format/stream_writer.h"
#include "prefill/serve/answer.h"

namespace otro::cli {
namespace {

using Token = prefill::LanguageModel::Token;
using Generation = std::function<void(const std::function<void(ct::Word)>& on_id)>;

struct Generate {
  void write_ids(const File& out, const Generation& generation) const {
    ct::Words ids(0);
    generation([&](ct::Word id) { ct::copy(&id, 1, ids.extend(1)); });
    naming(kOutputName, [&] {
      format::write_json_ids(out, {ct::to_caller(ids.data()), ids.size()}, vocabulary - 1);
    });
  }

  void write_stream(const File& out, DecodeStream text, const Generation& generation) const {
    format::StreamWriter writer(out, std::move(text), frames);
    ct::Words one(1);
    generation([&](ct::Word id) {
      ct::copy(&id, 1, one.data());
      naming(kOutputName, [&] { writer.push(one); });
    });
    naming(kOutputName, [&] { writer.finish(); });
    if (!frames) print("\n");
  }

  static void write_whole(const File& out, DecodeStream text, const Generation& generation) {
    prefill::Answer answer(std::move(text));
    generation([&](ct::Word id) { answer.push(id); });
    const ct::Bytes bytes = answer.finish();
    naming(kOutputName, [&] { format::write_secret(out, bytes.data(), bytes.size()); });
    print("\n");
  }

  void answer(const Tokenizer& tokenizer, size_t prompt_tokens) {
    request.chunking = chunking.apply(tokenizer, engine.edit());
    const Session session = engine.open(tokenizer);
    prefill::LanguageModel model = choice.load(prompt_tokens, request.max_tokens,
                                               request.chunking.tokens, !logits_path.empty());
    vocabulary = model.vocabulary();
    session.prepare_to_encode();
    session.prepare_to_decode();
    if (choice.is_simulated()) std::cerr << "otro: the device is simulated; so is the answer\n";

    std::ofstream logits;
    if (!logits_path.empty()) logits.open(logits_path, std::ios::binary);
    prefill::Timings timings;
    const Generation generation = [&](const auto& on_id) {
      timings = prefill::generate(tokenizer, session, model, request, [&](const Token& token) {
        if (!token.is_stop) on_id(token.id);
        if (logits_path.empty()) return;
        logits.write(reinterpret_cast<const char*>(token.logits.data()), token.logits.size_bytes());
        if (!logits.flush()) fail(logits_path, ": ", std::generic_category().message(errno));
      });
    };
    const File out = naming(kOutputName, File::standard_output);
    if (format == "json") {
      write_ids(out, generation);
    } else if (stream) {
      write_stream(out, session.stream({.skip_special = true}), generation);
    } else {
      write_whole(out, session.stream({.skip_special = true}), generation);
    }

    if (!timings.is_complete && timings.output_tokens < request.max_tokens) {
      std::cerr << "otro: the answer stops at the end of the model's context\n";
    }
    if (reports_timings) {
      std::cerr << "{\"device\": " << in_quotes(model.device().name()) << ", "
                << json_members(timings) << "}\n";
    }
    engine.report(session);
  }

  void run(const CLI::App& command) {
    if (stream && format != "text") fail("--stream writes text, and not --format json");
    require_writable(logits_path);
    const Tokenizer tokenizer = choice.open(command, tokenizer_choice);
    const ct::Bytes bytes = naming(input_name(path), [&] {
      return format::read_secret(open_input(path), request.encoding.max_bytes);
    });
    const size_t mark = format::byte_order_mark_size(bytes);
    request.prompt = {reinterpret_cast<const char*>(&bytes[mark]), bytes.size() - mark};
    // The count sizes the cache, and refuses a bad prompt before any weight is loaded.
    size_t prompt_tokens = 0;
    try {
      if (is_chat) request.chat = &chat.add("user", request.prompt);
      prompt_tokens = format::Wiped(request.encode_whole(tokenizer)).items.size();
    } catch (const InputError& error) {
      fail(input_name(path), ": ", error.shifted(mark).what());
    }
    answer(tokenizer, prompt_tokens);
  }

  ModelChoice choice;
  TokenizerChoice tokenizer_choice;
  EngineChoice engine;
  ChunkingChoice chunking;
  prefill::Request request = {.prompt = {}, .max_tokens = 256};
  Chat chat;
  bool is_chat = false;
  bool stream = false;
  bool frames = false;
  bool reports_timings = false;
  std::string format = "text";
  std::string logits_path;
  std::string path = "-";
  uint32_t vocabulary = 0;
};

}  // namespace

void add_generate(CLI::App& app) {
  const auto job = std::make_shared<Generate>();
  EncodeOptions& encoding = job->request.encoding;
  CLI::App& command = *app.add_subcommand("generate", "Continue a prompt with a language model");
  job->choice.add_options(command);
  job->tokenizer_choice.add_options(command);
  job->engine.add_options(command);
  job->chunking.add_options(command);
  command.add_option("--max-tokens", job->request.max_tokens, "The longest answer (default 256)")
      ->check(CLI::Range(1U, prefill::kMaxContext).description(""))
      ->type_name("N");
  command.add_flag("--no-special{false}", encoding.add_special, "As for encode");
  command.add_flag("--split-special", encoding.split_special, "As for encode");
  command.add_flag("--chat", job->is_chat, "Put the prompt in the chat template, as the user's")
      ->excludes("--no-special", "--split-special");
  auto* stream = command.add_flag("--stream", job->stream,
                                  "Write each token as it comes; shows lengths without --frames");
  command.add_flag("--frames", job->frames, "Write one fixed-size frame for each token")
      ->needs(stream);
  command.add_option("--format", job->format, "The answer's text (the default), or its ids")
      ->check(CLI::IsMember({"text", "json"}));
  command.add_option("--logits", job->logits_path, "Write each step's logits, as float32")
      ->type_name("FILE");
  command.add_flag("--timings", job->reports_timings, "Report times on standard error, as JSON");
  add_limit_option(command, encoding.max_bytes);
  command.add_option("FILE", job->path, "The prompt; none or - is standard input");
  command.callback([job, &command] { job->run(command); });
}

}  // namespace otro::cli
