#include "audit/common/prompts.h"
#include "audit/table/record.h"
#include "cli/commands.h"

namespace otro::cli {
namespace {

struct Trace {
  void run() const {
    const audit::Work work = decodes ? audit::Work::kDecode : audit::Work::kEncode;
    choice.require_other_file(output);
    audit::trace_prompt(choice.load(), engine.options(), work, path, capacity, requests, output);
  }

  TokenizerChoice choice;
  EngineChoice engine;
  bool decodes = false;
  size_t capacity = 0;
  size_t requests = 0;
  std::string path = "-";
  std::string output;
};

}  // namespace

void add_trace(CLI::App& app) {
  const auto job = std::make_shared<Trace>();
  CLI::App& command = *app.add_subcommand("trace", "Record the table accesses for a prompt");
  job->choice.add_options(command);
  job->engine.add_options(command);
  command.remove_option(command.get_option("--stats"));
  command.add_option("-o,--output", job->output, "The trace to write. It can reveal the prompt")
      ->required()
      ->type_name("OUT");
  command.add_flag("--decode", job->decodes, "Trace the decoding of the prompt's ids");
  command
      .add_option("--capacity", job->capacity, "Bytes and ids; by default the next multiple of 256")
      ->check(CLI::Range(size_t{1}, 4 * audit::kMaxPromptBytes).description(""))
      ->type_name("N");
  command.add_option("--repeat", job->requests, "Requests; by default as many as an audit needs")
      ->check(CLI::Range(1, 1 << 20).description(""))
      ->type_name("N");
  command.add_option("FILE", job->path, "UTF-8 text; none or - is standard input");
  command.callback([job] { job->run(); });
}

}  // namespace otro::cli
