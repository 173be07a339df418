#include "audit/common/job.h"

#include "base/fail.h"
#include "ct/declassify.h"
#include "ct/table.h"
#include "format/id_reader.h"
#include "format/id_writer.h"
#include "format/secret_file.h"
#include "format/stream_writer.h"

namespace otro::audit {
namespace {

constexpr size_t kStreamedIds = 1;

template <class T>
std::string_view bytes_of(const T& value) {
  return {reinterpret_cast<const char*>(&value), sizeof value};
}

template <class T>
T read_public(const File& file) {
  T value{};
  if (file.read_some(&value, sizeof value) != sizeof value) fail("a job is cut short");
  return value;
}

uint32_t widest_id(const Tokenizer& tokenizer) {
  return static_cast<uint32_t>(tokenizer.info().ids);
}

// The body is the length and then the text.
void encode(const ct::Bytes& body, Capacity capacity, const Tokenizer& tokenizer, const File& out) {
  ct::Word length;
  ct::run(ct::Copy{body.data(), &length, sizeof length});
  const auto* text = reinterpret_cast<const char*>(&body[sizeof length]);
  std::vector<uint32_t> ids(capacity.ids);
  tokenizer.encode_into({text, body.size() - sizeof length}, ct::to_caller(length), ids);
  format::write_json_ids(out, ids, widest_id(tokenizer));
}

void decode(const ct::Bytes& body, Capacity capacity, const Tokenizer& tokenizer, const File& out) {
  ct::Words ids = format::IdReader(/*is_binary=*/false).read(body, true);
  std::string text(capacity.bytes, '\0');
  tokenizer.decode_into({ct::to_caller(ids.data()), ids.size()}, text);
  format::write_secret(out, text.data(), text.size());
  // The first id may be BOS for every prompt.
  ct::Words streamed(kStreamedIds);
  ct::copy(&ids[1], kStreamedIds, streamed.data());
  format::StreamWriter(out, tokenizer.stream(), /*as_frames=*/true).push(streamed);
}

// Each byte picks a page of a table.
void leak(const ct::Bytes& body) {
  constexpr unsigned kPageBits = 12;
  ct::Table table;
  table.entries = 8 << kPageBits;
  table.bytes = Array(std::vector<uint8_t>(table.entries));
  ct::Words indices(body.size());
  for (size_t i = 0; i < body.size(); ++i) indices[i] = (body[i] & 7U) << kPageBits;
  ct::gather_unprotected(table, indices.data(), indices.size(), indices.data());
}

}  // namespace

Capacity capacity_for(const Tokenizer& tokenizer, std::span<const Prompt> prompts) {
  size_t bytes = 1;
  size_t ids = 2;
  for (const Prompt& prompt : prompts) {
    const auto encoded = naming(prompt.name, [&] { return tokenizer.encode(prompt.text); });
    bytes = std::max({bytes, prompt.text.size(), tokenizer.decode(encoded).size()});
    ids = std::max(ids, encoded.size());
  }
  return {static_cast<uint32_t>(round_up(bytes, 64)), static_cast<uint32_t>(round_up(ids, 16))};
}

Job write_job(const std::string& path, Work work, Capacity capacity, const Prompt& prompt,
              const Tokenizer& tokenizer) {
  std::string body = join(bytes_of(static_cast<uint32_t>(prompt.text.size())), prompt.text);
  body.resize(sizeof(uint32_t) + capacity.bytes);
  const File file = File::create(path);
  file.write(join(bytes_of(work), bytes_of(capacity)));
  if (work == Work::kDecode) {
    std::vector<uint32_t> ids = tokenizer.encode(prompt.text);
    ids.resize(capacity.ids, kPadId);
    format::write_json_ids(file, ids, widest_id(tokenizer));
  } else {
    file.write(body);
  }
  return {work, capacity, prompt.name, path};
}

Work work_of(const File& job) { return read_public<Work>(job); }

void run_job(Work work, const File& job, const Tokenizer& tokenizer, const File& out) {
  const auto capacity = read_public<Capacity>(job);
  const ct::Bytes body = format::read_secret(job, kHighestMaxBytes);
  if (work == Work::kEncode) encode(body, capacity, tokenizer, out);
  if (work == Work::kDecode) decode(body, capacity, tokenizer, out);
  if (work == Work::kKnownLeak) leak(body);
}

}  // namespace otro::audit
