#include "cli/encode_job.h"

#include "base/fail.h"
#include "base/public_text.h"
#include "cli/progress_bar.h"
#include "format/data_set.h"
#include "format/id_lists.h"

namespace otro::cli {
namespace {

// Gives `use` the file's text, without any byte-order mark.
template <class Use>
void with_text_of(const std::string& path, size_t max_bytes, Use use) {
  naming(input_name(path), [&] {
    const ct::Bytes bytes = format::read_secret(open_input(path), max_bytes);
    const size_t mark = format::byte_order_mark_size(bytes);
    try {
      use(std::string_view(reinterpret_cast<const char*>(&bytes[mark]), bytes.size() - mark));
    } catch (const InputError& error) {
      throw error.shifted(mark);
    }
  });
}

std::string read_public(const std::string& path, size_t max_bytes) {
  return naming(input_name(path), [&] { return format::read_plain(open_input(path), max_bytes); });
}

void encode_files(const EncodeJob& job, const Tokenizer& tokenizer, format::IdLists& lists) {
  const EncodeOptions& options = job.chat_options.encoding;
  for (const std::string& path : job.paths) {
    if (job.is_chat) {
      const format::Wiped json(read_public(path, options.max_bytes));
      naming(input_name(path), [&] {
        lists.add(tokenizer.encode_chat(Chat::from_json(json.items), job.chat_options));
      });
    } else {
      with_text_of(path, options.max_bytes,
                   [&](std::string_view text) { lists.add(tokenizer.encode(text, options)); });
    }
  }
}

void encode_messages(const EncodeJob& job, const Tokenizer& tokenizer, format::IdLists& lists) {
  if (job.roles.size() != job.paths.size()) fail("--role needs one role for each FILE");
  Chat chat;
  for (size_t i = 0; i < job.paths.size(); ++i) {
    with_text_of(job.paths[i], job.chat_options.encoding.max_bytes,
                 [&](std::string_view text) { chat.add(job.roles[i], text); });
  }
  lists.add(tokenizer.encode_chat(chat, job.chat_options));
}

void flush(format::IdLists& lists) {
  naming(kOutputName, [&] { lists.flush(File::standard_output()); });
}

void encode_data_set(const EncodeJob& job, const std::string& path, const Tokenizer& tokenizer,
                     format::IdLists& lists) {
  const std::string name = input_name(path);
  const File file = naming(name, [&] { return open_input(path); });
  format::DataSet data_set(file, job.field.value_or(""), job.is_chat, job.chat_options,
                           job.threads);
  ProgressBar bar("encoding");
  while (naming(name, [&] { return data_set.encode_some(tokenizer, lists); })) {
    flush(lists);
    bar(data_set.bytes_read(), file.size());
  }
}

}  // namespace

void EncodeJob::run() {
  if (format == "tokens" && chat_options.encoding.pad_to > 1) {
    fail("--pad-to cannot hide the size of --format tokens; use json or u32");
  }
  if (!template_path.empty()) {
    chat_options.chat_template =
        without_byte_order_mark(read_public(template_path, kDefaultMaxBytes));
    if (chat_options.chat_template.empty()) fail(template_path, ": it is empty");
  }
  const Session tokenizer = engine.open(choice.load());
  format::IdLists lists(tokenizer, format, chat_options.encoding.pad_id);
  if (field) {
    for (const std::string& path : paths) encode_data_set(*this, path, tokenizer, lists);
  } else {
    // Every file is done before any is written, so that a bad one leaves no partial output.
    (roles.empty() ? encode_files : encode_messages)(*this, tokenizer, lists);
    flush(lists);
  }
  engine.report(tokenizer);
}

}  // namespace otro::cli
