#include "base/fail.h"
#include "cli/commands.h"
#include "ct/declassify.h"
#include "format/id_reader.h"
#include "format/secret_file.h"
#include "format/stream_writer.h"

namespace otro::cli {
namespace {

constexpr size_t kPipeReadBytes = 4096;

std::span<const uint32_t> as_span(const ct::Words& ids) {
  return {ct::to_caller(ids.data()), ids.size()};
}

struct Decode {
  void decode_whole(const Tokenizer& tokenizer, const File& in, const File& out) {
    const format::Wiped<std::string> text(naming(input_name(path), [&] {
      const ct::Words ids =
          format::IdReader(format == "u32").read(format::read_secret(in, options.max_bytes), true);
      return tokenizer.decode(as_span(ids), options);
    }));
    naming(kOutputName, [&] { format::write_secret(out, text.items.data(), text.items.size()); });
  }

  // A pipe is decoded as it comes. A file is one part, so all of it is checked before any output.
  void decode_stream(const Tokenizer& tokenizer, const File& in, const File& out) {
    DecodeOptions checked_already = options;
    checked_already.refuse_unknown = false;
    format::StreamWriter writer(out, tokenizer.stream(checked_already), frames);
    format::IdReader reader(format == "u32");
    const bool is_file = in.size() > 0;
    size_t ids_before = 0;
    for (bool is_last = false; !is_last;) {
      const ct::Words ids = naming(input_name(path), [&] {
        const ct::Bytes part = is_file ? format::read_secret(in, options.max_bytes)
                                       : format::read_some_secret(in, kPipeReadBytes);
        is_last = is_file || part.size() == 0;
        ct::Words part_ids = reader.read(part, is_last);
        require_known(tokenizer, part_ids, ids_before);
        return part_ids;
      });
      ids_before += ids.size();
      naming(kOutputName, [&] { writer.push(ids); });
    }
    naming(kOutputName, [&] { writer.finish(); });
  }

  void require_known(const Tokenizer& tokenizer, const ct::Words& ids, size_t ids_before) const
      try {
    tokenizer.decode_into(as_span(ids), {}, options);
  } catch (const UnknownIdError& error) {
    throw UnknownIdError(ids_before + error.index());
  }

  void run() {
    const Session tokenizer = engine.open(choice.load());
    const File in = naming(input_name(path), [&] { return open_input(path); });
    const File out = naming(kOutputName, File::standard_output);
    if (stream) {
      decode_stream(tokenizer, in, out);
    } else {
      decode_whole(tokenizer, in, out);
    }
    engine.report(tokenizer);
  }

  TokenizerChoice choice;
  EngineChoice engine;
  DecodeOptions options = {.refuse_unknown = true};
  bool stream = false;
  bool frames = false;
  std::string format = "json";
  std::string path = "-";
};

}  // namespace

void add_decode(CLI::App& app) {
  const auto job = std::make_shared<Decode>();
  CLI::App& command = *app.add_subcommand("decode", "Turn token ids into text");
  job->choice.add_options(command);
  job->engine.add_options(command);
  command.add_flag("--skip-special", job->options.skip_special, "Leave out special tokens");
  auto* stream = command.add_flag("--stream", job->stream,
                                  "Write as ids arrive; without --frames, shows token lengths");
  command.add_flag("--frames", job->frames, "Write one fixed-size frame for each id")
      ->needs(stream);
  command.add_option("--format", job->format, "Input format (default json)")
      ->check(CLI::IsMember({"json", "u32"}));
  add_limit_option(command, job->options.max_bytes);
  command.add_option("FILE", job->path, "The ids; none or - is standard input");
  command.callback([job] { job->run(); });
}

}  // namespace otro::cli
