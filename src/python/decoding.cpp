#include "ct/declassify.h"
#include "python/tokenizer.h"

namespace otro::python {
namespace {

format::Wiped<std::string> decode(const PyTokenizer& self, const Ids& given, bool skip_special) {
  const IdsArgument ids(given);
  return format::Wiped(
      without_gil([&] { return self.tokenizer.decode(ids.ids(), {skip_special}); }));
}

std::vector<nb::str> decode_batch(const PyTokenizer& self, const Any& sequences, bool skip_special,
                                  std::optional<size_t> threads) {
  std::vector<IdsArgument> arguments;
  for (const nb::handle item : items_of(sequences, "lists of ids")) arguments.emplace_back(item);
  std::vector<std::span<const uint32_t>> lists(arguments.size());
  std::ranges::transform(arguments, lists.begin(), &IdsArgument::ids);
  const BatchOptions batch = self.batch(threads);
  auto texts =
      without_gil([&] { return self.tokenizer.decode_batch(lists, {skip_special}, batch); });
  std::vector<nb::str> results;
  results.reserve(texts.size());
  for (std::string& text : texts) results.push_back(to_str(format::Wiped(std::move(text)).items));
  return results;
}

nb::int_ decode_into(const PyTokenizer& self, const Ids& given, const Any& out, bool skip_special) {
  const IdsArgument ids(given);
  const Memory memory(out, true);
  const std::span<char> text = memory.bytes();
  return to_int(
      without_gil([&] { return self.tokenizer.decode_into(ids.ids(), text, {skip_special}); }));
}

// Like the one in `tokenizers`, it meets its tokenizer at the first step. It keeps the GIL, which
// makes it safe to share.
class PyStream {
 public:
  PyStream(const std::optional<Ids>& prompt, bool skip_special) : options_{skip_special} {
    if (!prompt) return;
    // A stream remembers only an unfinished character, and whether any text came before.
    constexpr size_t kContextIds = 8;
    const IdsArgument given(*prompt);
    const auto last = given.ids().last(std::min(given.ids().size(), kContextIds));
    ct::copy(ct::from_caller(last.data()), last.size(), context_.extend(last.size()));
  }

  std::optional<nb::str> step(const PyTokenizer& tokenizer, const Any& id) {
    const uint32_t number = ct::to_caller(from_int(id));
    DecodeStream& stream = started(tokenizer);
    return text_of(stream.push(number, frame()));
  }

  nb::int_ step_into(const PyTokenizer& tokenizer, const Any& id, const Any& out) {
    const uint32_t number = ct::to_caller(from_int(id));
    const Memory memory(out, true);
    return to_int(started(tokenizer).push(number, memory.bytes()));
  }

  std::optional<nb::str> finish() {
    return stream_ ? text_of(stream_->finish(frame())) : std::nullopt;
  }

 private:
  std::span<char> frame() { return {reinterpret_cast<char*>(frame_.data()), frame_.size()}; }

  DecodeStream& started(const PyTokenizer& tokenizer) {
    if (stream_) return *stream_;
    DecodeStream& stream = stream_.emplace(tokenizer.tokenizer.stream(options_));
    frame_.resize(stream.frame_size());
    for (size_t i = 0; i < context_.size(); ++i) stream.push(ct::to_caller(context_[i]), frame());
    return stream;
  }

  std::optional<nb::str> text_of(uint32_t secret_length) {
    const size_t length = ct::declassify(secret_length, ct::Reason::kOutputSize);
    if (length == 0) return std::nullopt;
    return to_str({frame().data(), length});
  }

  DecodeOptions options_;
  ct::Words context_{0};
  ct::Bytes frame_{0};
  std::optional<DecodeStream> stream_;
};

}  // namespace

void bind_decoding(nb::module_& module, TokenizerClass& type) {
  const auto skip_special = "skip_special_tokens"_a = true;
  type.def(
          "decode",
          [](const PyTokenizer& self, const Ids& ids, bool skip) {
            return to_str(decode(self, ids, skip).items);
          },
          "ids"_a, skip_special)
      .def(
          "decode_bytes",
          [](const PyTokenizer& self, const Ids& ids, bool skip) {
            return to_bytes(decode(self, ids, skip).items);
          },
          "ids"_a, skip_special, "UTF-8, which shows the host only its size.")
      .def("decode_batch", decode_batch, "sequences"_a, skip_special, nb::kw_only(),
           "threads"_a = nb::none())
      .def("decode_into", decode_into, "ids"_a, "out"_a, skip_special,
           "Fills a bytearray with UTF-8 and then zeros, and returns the secret length.")
      .def_prop_ro(
          "frame_size",
          [](const PyTokenizer& self) { return self.tokenizer.stream().frame_size(); },
          "The bytes that DecodeStream.step_into fills.");

  nb::class_<PyStream>(module, "DecodeStream", "Decodes one id at a time, after any prompt `ids`.")
      .def(nb::init<const std::optional<Ids>&, bool>(), "ids"_a = nb::none(),
           "skip_special_tokens"_a = false)
      .def("step", &PyStream::step, "tokenizer"_a, "id"_a,
           "The new text, whose length the host sees.")
      .def("step_into", &PyStream::step_into, "tokenizer"_a, "id"_a, "out"_a,
           "Fills a frame with the new text and then zeros, and returns the secret length.")
      .def("finish", &PyStream::finish, "U+FFFD if a character was left unfinished.");
}

}  // namespace otro::python
