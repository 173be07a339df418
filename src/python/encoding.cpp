#include <nanobind/ndarray.h>

#include <thread>

#include "ct/declassify.h"
#include "format/id_arrays.h"
#include "python/tokenizer.h"

namespace otro::python {
namespace {

using Array = nb::ndarray<nb::numpy, int32_t, nb::ndim<1>>;

Array view_of(std::vector<uint32_t>& numbers) {
  numbers.reserve(1);  // NumPy takes a null pointer for a request to allocate.
  return {numbers.data(), {numbers.size()}};
}

std::vector<uint32_t>& mask_of(PyEncoding& self) {
  if (self.mask.items.empty()) self.mask.items.assign(self.ids.items.size(), 1);
  return self.mask.items;
}

nb::typed<nb::list, nb::str> name_tokens(const Tokenizer& tokenizer, std::span<const uint32_t> ids,
                                         bool skip_special) {
  const format::Wiped json(without_gil([&] { return tokenizer.name_tokens(ids, {skip_special}); }));
  return nb::cast<nb::list>(nb::module_::import_("json").attr("loads")(to_str(json.items)));
}

nb::bytes pickled(const Numbers& numbers) {
  return to_bytes({reinterpret_cast<const char*>(numbers.items.data()),
                   numbers.items.size() * sizeof(uint32_t)});
}

Numbers unpickled(nb::handle state) {
  const auto bytes = nb::cast<nb::bytes>(state);
  std::vector<uint32_t> numbers(bytes.size() / sizeof(uint32_t));
  ct::copy(static_cast<const uint32_t*>(bytes.data()), numbers.size(), numbers.data());
  return Numbers(std::move(numbers));
}

// The text of one call, with its options.
struct Request {
  Request(const PyTokenizer& self, nb::handle given, bool add_special,
          const std::optional<Any>& untrusted)
      : text(given), options(self.options) {
    options.add_special = add_special;
    if (!untrusted) return;
    const std::span<char> bytes = mask.emplace(*untrusted, false).bytes();
    options.untrusted = {reinterpret_cast<const uint8_t*>(bytes.data()), bytes.size()};
    if (bytes.empty() && !text.utf8().empty()) throw Error("the mask of untrusted text is empty");
  }

  TextArgument text;
  std::optional<Memory> mask;
  EncodeOptions options;
};

PyEncoding encode(PyTokenizer self, const Text& text, bool add_special,
                  const std::optional<Any>& untrusted) {
  Request request(self, text, add_special, untrusted);
  return without_gil(
      [&] { return self.wrap(self.tokenizer.encode(request.text.utf8(), request.options)); });
}

std::vector<PyEncoding> encode_batch(PyTokenizer self, const Texts& input, bool add_special,
                                     const std::optional<Any>& untrusted,
                                     std::optional<size_t> threads) {
  const nb::tuple texts = items_of(input, "texts");
  const nb::tuple given_masks = untrusted ? items_of(*untrusted, "masks") : nb::tuple();
  if (untrusted && given_masks.size() != texts.size())
    throw Error("each text needs a mask, or None");
  std::vector<Request> requests;
  std::vector<std::span<const uint8_t>> masks;
  requests.reserve(texts.size());
  for (size_t i = 0; i < texts.size(); ++i) {
    const auto mask = untrusted ? nb::cast<std::optional<Any>>(given_masks[i]) : std::nullopt;
    masks.push_back(requests.emplace_back(self, texts[i], add_special, mask).options.untrusted);
  }
  self.options.add_special = add_special;
  BatchOptions batch = self.batch(threads);
  batch.untrusted = masks;
  return without_gil([&] {
    std::vector<std::string_view> views(requests.size());
    for (size_t i = 0; i < views.size(); ++i) views[i] = requests[i].text.utf8();
    return self.wrap(self.tokenizer.encode_batch(views, self.options, batch));
  });
}

nb::int_ encode_into(const PyTokenizer& self, const Text& buffer, const Any& length, const Any& out,
                     bool add_special, const std::optional<Any>& untrusted) {
  Request request(self, buffer, add_special, untrusted);
  if (self.padding) request.options.pad_id = self.padding->id;
  const Memory ids(out, true);
  if (ids.item_size() != sizeof(uint32_t)) throw nb::type_error("out must hold 32-bit integers");
  const std::span<uint32_t> words = ids.words();
  const uint32_t used = ct::to_caller(from_int(length));
  return to_int(without_gil([&] {
    return self.tokenizer.encode_into(request.text.utf8(), used, words, request.options);
  }));
}

}  // namespace

BatchOptions PyTokenizer::batch(std::optional<size_t> threads) const {
  static const size_t cores = std::thread::hardware_concurrency();
  return {threads.value_or(cores), padding && !padding->length};
}

PyEncoding PyTokenizer::wrap(std::vector<uint32_t> ids) const {
  PyEncoding result{tokenizer, format::Wiped(std::move(ids))};
  if (padding) {
    const std::span<uint32_t> padded = result.ids.items;
    ct::run(format::FillPadding{ct::from_caller(padded.data()), padded.size(), padding->id,
                                ct::from_caller(mask_of(result).data())});
  }
  return result;
}

std::vector<PyEncoding> PyTokenizer::wrap(std::vector<std::vector<uint32_t>> lists) const {
  std::vector<PyEncoding> results;
  results.reserve(lists.size());
  for (auto& ids : lists) results.push_back(wrap(std::move(ids)));
  return results;
}

void bind_encoding(nb::module_& module, TokenizerClass& type) {
  nb::class_<PyEncoding>(module, "Encoding")
      .def_prop_ro("ids", [](const PyEncoding& self) { return to_list(self.ids.items); })
      .def_prop_ro(
          "array", [](PyEncoding& self) { return view_of(self.ids.items); },
          "The ids, not copied. They are wiped when nothing refers to them.")
      .def_prop_ro("attention_mask", [](PyEncoding& self) { return to_list(mask_of(self)); })
      .def_prop_ro("attention_array", [](PyEncoding& self) { return view_of(mask_of(self)); })
      .def_prop_ro("type_ids",
                   [](const PyEncoding& self) { return std::vector<int>(self.ids.items.size()); })
      .def_prop_ro(
          "tokens",
          [](const PyEncoding& self) {
            if (!self.tokenizer)
              throw Error("an unpickled Encoding has no tokens; use ids_to_tokens");
            return name_tokens(*self.tokenizer, self.ids.items, false);
          },
          "Not oblivious: making these strings shows much of them.")
      .def("__len__", [](const PyEncoding& self) { return self.ids.items.size(); })
      .def("__getstate__",
           [](const PyEncoding& self) {
             return nb::make_tuple(pickled(self.ids), pickled(self.mask));
           })
      .def("__setstate__", [](PyEncoding* self, const nb::tuple& state) {
        new (self) PyEncoding{std::nullopt, unpickled(state[0]), unpickled(state[1])};
      });

  const auto add_special = "add_special_tokens"_a = true;
  const auto untrusted = "untrusted"_a = nb::none();
  type.def("encode", encode, "sequence"_a, nb::kw_only(), add_special, untrusted,
           "`untrusted` has a byte for each byte of UTF-8; where that is not zero, the text "
           "cannot give a control token.")
      .def("encode_batch", encode_batch, "input"_a, nb::kw_only(), add_special, untrusted,
           "threads"_a = nb::none())
      .def("encode_into", encode_into, "buffer"_a, "length"_a, "out"_a, nb::kw_only(), add_special,
           untrusted,
           "Encodes buffer[:length] into an int32 array, and returns the number of ids. The host "
           "sees only the sizes of the two buffers.")
      .def(
          "ids_to_tokens",
          [](const PyTokenizer& self, const Ids& ids, bool skip_special) {
            return name_tokens(self.tokenizer, IdsArgument(ids).ids(), skip_special);
          },
          "ids"_a, "skip_special_tokens"_a = false,
          "Reads the vocabulary obliviously, but making the strings shows much of them.");
  type.attr("encode_batch_fast") = type.attr("encode_batch");
}

}  // namespace otro::python
