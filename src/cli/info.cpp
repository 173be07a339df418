#include "base/fail.h"
#include "cli/commands.h"
#include "ct/kernel.h"

namespace otro::cli {
namespace {

template <class T>
std::string listed(const std::vector<T>& items) {
  std::string text;
  for (const T& item : items) text += join(text.empty() ? "" : ", ", item);
  return text.empty() ? "none" : text;
}

std::string describe(const std::string& name, const Tokenizer& tokenizer) {
  const TokenizerInfo info = tokenizer.info();
  const bool has_nfc = std::ranges::count(info.stages, "NFC") > 0;
  std::ostringstream text;
  text << "tokenizer     " << name << '\n'
       << "json sha256   " << info.sha256 << '\n'
       << "ids           " << info.ids << '\n'
       << "merges        " << info.merges << '\n'
       << "added tokens  " << info.added_tokens << '\n'
       << "atoms         " << info.atoms << '\n'
       << "text stages   " << listed(info.stages) << '\n'
       << "ids before    " << listed(info.prefix_ids) << '\n'
       << "ids after     " << listed(info.suffix_ids) << '\n'
       << "stream frame  " << tokenizer.stream().frame_size() << " bytes\n"
       << "vector path   " << ct::isa_name(ct::active_isa()) << "\n\n"
       << "What each engine shows the host:\n"
       << "  scan   the sizes of input and output, a byte-order mark, and where bad input fails\n"
       << (has_nfc ? "         and, if NFC makes a text longer, its new length rounded up to 64\n"
                   : "")
       << "  pool   those, and the merge loop's shape: piece lengths and merge positions\n"
       << "  sqrt   as pool\n"
       << "  path   as pool\n"
       << "  plain  everything: it is the unprotected baseline\n";
  return text.str();
}

}  // namespace

void add_info(CLI::App& app) {
  const auto choice = std::make_shared<TokenizerChoice>();
  CLI::App& command =
      *app.add_subcommand("info", "Describe a tokenizer and what each engine reveals");
  choice->add_options(command);
  command.callback([choice] { print(describe(choice->name(), choice->load())); });
}

}  // namespace otro::cli
