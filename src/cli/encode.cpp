#include "base/fail.h"
#include "cli/commands.h"
#include "format/id_writer.h"
#include "format/secret_file.h"

namespace otro::cli {
namespace {

using Ids = format::Wiped<std::vector<uint32_t>>;
using Names = format::Wiped<std::string>;

struct Encode {
  Ids encode_file(const Tokenizer& tokenizer, const std::string& path) const {
    const ct::Bytes bytes = format::read_secret(open_input(path), options.max_bytes);
    const size_t mark = format::byte_order_mark_size(bytes);
    try {
      const auto* text = reinterpret_cast<const char*>(&bytes[mark]);
      return Ids(tokenizer.encode({text, bytes.size() - mark}, options));
    } catch (const InputError& error) {
      throw error.shifted(mark);
    }
  }

  void write(const File& out, const std::vector<uint32_t>& ids, uint32_t widest_id) const {
    if (format == "json") format::write_json_ids(out, ids, widest_id);
    if (format == "u32") format::write_secret(out, ids.data(), ids.size() * sizeof ids[0]);
    if (format == "count") out.write(join(ids.size(), "\n"));
  }

  void run() const {
    if (format == "tokens" && options.pad_to > 1) {
      fail("--pad-to cannot hide the size of --format tokens; use json or u32");
    }
    const Session tokenizer = engine.open(choice.load());
    // Every file is done before any is written, so that a bad one leaves no partial output.
    std::vector<Ids> lists;
    std::vector<Names> names;
    for (const std::string& path : paths) {
      naming(input_name(path), [&] {
        Ids ids = encode_file(tokenizer, path);
        if (format != "tokens") return lists.push_back(std::move(ids));
        const DecodeOptions naming_options{.max_bytes = kHighestMaxBytes};
        names.emplace_back(tokenizer.name_tokens(ids.items, naming_options));
      });
    }
    naming(kOutputName, [&] {
      const File out = File::standard_output();
      const uint32_t widest_id = widest_id_of(tokenizer.info());
      for (const Ids& ids : lists) write(out, ids.items, widest_id);
      for (const Names& line : names) {
        format::write_secret(out, line.items.data(), line.items.size());
        out.write("\n");
      }
    });
    engine.report(tokenizer);
  }

  uint32_t widest_id_of(const TokenizerInfo& info) const {
    auto widest = static_cast<uint32_t>(std::max<size_t>(info.ids, 1) - 1);
    for (const uint32_t id : info.prefix_ids) widest = std::max(widest, id);
    for (const uint32_t id : info.suffix_ids) widest = std::max(widest, id);
    return options.pad_id == kPadId ? widest : std::max(widest, options.pad_id);
  }

  TokenizerChoice choice;
  EngineChoice engine;
  EncodeOptions options;
  std::string format = "json";
  std::vector<std::string> paths = {"-"};
};

}  // namespace

void add_encode(CLI::App& app) {
  const auto job = std::make_shared<Encode>();
  EncodeOptions& options = job->options;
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
  add_limit_option(command, options.max_bytes);
  command.add_option("FILE", job->paths, "UTF-8 text; none or - is standard input");
  command.callback([job] { job->run(); });
}

}  // namespace otro::cli
