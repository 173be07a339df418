#include "base/fail.h"
#include "cli/commands.h"

namespace otro::cli {

void add_compile(CLI::App& app) {
  const auto choice = std::make_shared<TokenizerChoice>();
  const auto output = std::make_shared<std::string>();
  CLI::App& command = *app.add_subcommand("compile", "Save a tokenizer so that it loads at once");
  choice->add_options(command);
  command.add_option("-o,--output", *output, "The file to write")
      ->type_name("OUT.otro")
      ->required();
  command.callback([choice, output] {
    if (output->ends_with(".json")) fail(*output, ": not writing over JSON; name it *.otro");
    choice->load().save(*output);
  });
}

}  // namespace otro::cli
