#include "format/data_set.h"

#include "ct/declassify.h"
#include "model/json.h"

namespace otro::format {

struct DataSet::Batch {
  ~Batch() { ct::wipe(storage.data(), storage.size()); }

  std::vector<size_t> lines;
  std::string storage;  // Reserved in full, because the texts point into it.
  std::vector<std::string_view> texts;
  std::vector<Chat> chats;
};

DataSet::DataSet(const File& file, std::string field, bool is_chat, ChatOptions options,
                 size_t threads)
    : file_(file),
      field_(std::move(field)),
      is_chat_(is_chat),
      options_(std::move(options)),
      threads_(threads) {}

// Returns the size of the whole lines at the start of unread_.
size_t DataSet::read_lines() {
  const size_t wanted = std::clamp<size_t>(threads_, 1, 64) << 20;
  std::string& text = unread_.items;
  size_t whole = 0;
  while (!is_at_end_ && whole < wanted) {
    const size_t start = text.size();
    text.resize(start + (1 << 16));
    text.resize(start + file_.read_some(&text[start], text.size() - start));
    bytes_read_ += text.size() - start;
    is_at_end_ = text.size() == start;
    const size_t newline = std::string_view(text).substr(start).rfind('\n');
    if (newline != std::string::npos) whole = start + newline + 1;
    if (text.size() - whole > options_.encoding.max_bytes) return text.size();
  }
  return is_at_end_ ? text.size() : whole;
}

void DataSet::parse_lines(std::string_view lines, Batch& batch) {
  simdjson::dom::parser parser;
  batch.storage.reserve(lines.size());
  while (!lines.empty()) {
    const std::string_view line = lines.substr(0, lines.find('\n'));
    lines.remove_prefix(std::min(line.size() + 1, lines.size()));
    ++line_;
    if (const size_t limit = options_.encoding.max_bytes; line.size() > limit) {
      fail("over the limit of ", limit, " bytes; --max-bytes raises it");
    }
    const auto record = model::parse_record(parser, line);
    if (!record) continue;
    const model::Json value = (*record)[field_];
    if (is_chat_) {
      batch.chats.push_back(Chat::from_json(simdjson::minify(value.as<simdjson::dom::element>())));
    } else {
      const auto text = value.as<std::string_view>();
      batch.texts.emplace_back(batch.storage.data() + batch.storage.size(), text.size());
      batch.storage += text;
    }
    batch.lines.push_back(line_);
  }
}

bool DataSet::encode_some(const Tokenizer& tokenizer, IdLists& lists) {
  if (!failure_.empty()) fail(failure_);
  const size_t size = read_lines();
  if (size == 0) return false;
  Batch batch;
  try {
    parse_lines(std::string_view(unread_.items).substr(0, size), batch);
  } catch (const Error& error) {
    failure_ = join("line ", line_, ": ", error.what());
  }
  ct::wipe(unread_.items.data(), size);
  unread_.items.erase(0, size);
  ct::classify(batch.storage.data(), batch.storage.size());

  const auto encode = [&](size_t count) {
    const BatchOptions how{.threads = threads_};
    return is_chat_ ? tokenizer.encode_chats({batch.chats.data(), count}, options_, how)
                    : tokenizer.encode_batch({batch.texts.data(), count}, options_.encoding, how);
  };
  std::vector<std::vector<uint32_t>> results;
  try {
    results = encode(batch.lines.size());
  } catch (const BatchError& error) {
    failure_ = join("line ", batch.lines[error.index()], ": ", error.cause());
    results = encode(error.index());
  }
  for (auto& ids : results) lists.add(std::move(ids));
  return true;
}

}  // namespace otro::format
