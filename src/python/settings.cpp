#include "base/numbers.h"
#include "python/tokenizer.h"

namespace otro::python {
namespace {

Side side_from(const std::string& direction) {
  if (direction != "left" && direction != "right") {
    throw nb::value_error("direction must be 'left' or 'right'");
  }
  return direction == "left" ? Side::kLeft : Side::kRight;
}

const char* name_of(Side side) { return side == Side::kLeft ? "left" : "right"; }

// The library pads with -1, and PyTokenizer::wrap makes the attention mask from that.
void set_padding(PyTokenizer& self, std::optional<PyTokenizer::Padding> padding, Side side) {
  const auto [length, given_multiple, id] = padding.value_or(PyTokenizer::Padding{});
  const uint32_t multiple = std::max(given_multiple.value_or(1), 1U);
  if (multiple > kMaxPadTo || length > kMaxPadTo) throw nb::value_error("that is too much padding");
  self.options.min_ids = round_up(length.value_or(0), multiple);
  self.options.pad_to = length ? 1 : multiple;
  self.options.pad_side = side;
  self.padding = padding;
}

}  // namespace

void bind_settings(TokenizerClass& type) {
  type.def(
          "enable_truncation",
          [](PyTokenizer& self, size_t max_length, size_t stride, const std::string& strategy,
             const std::string& direction) {
            if (stride != 0 || strategy == "only_second") {
              throw nb::value_error("otro has neither overflowing tokens nor pairs");
            }
            self.options.cut_side = side_from(direction);
            self.options.max_ids = max_length;
          },
          "max_length"_a, "stride"_a = 0, "strategy"_a = "longest_first", "direction"_a = "right")
      .def("no_truncation", [](PyTokenizer& self) { self.options.max_ids = SIZE_MAX; })
      .def_prop_ro("truncation",
                   [](const PyTokenizer& self) -> Setting {
                     if (self.options.max_ids == SIZE_MAX) return std::nullopt;
                     nb::dict setting;
                     setting["max_length"] = self.options.max_ids;
                     setting["direction"] = name_of(self.options.cut_side);
                     return setting;
                   })
      .def(
          "enable_padding",
          [](PyTokenizer& self, const std::string& direction, int32_t pad_id, uint32_t pad_type_id,
             const std::string& /*pad_token*/, std::optional<uint32_t> length,
             std::optional<uint32_t> multiple) {
            if (pad_type_id != 0) throw nb::value_error("every type id is 0");
            if (pad_id < -1 || pad_id >= 1 << 30)
              throw nb::value_error("pad_id must be an id or -1");
            set_padding(self, {{length, multiple, static_cast<uint32_t>(pad_id)}},
                        side_from(direction));
          },
          "direction"_a = "right", "pad_id"_a = 0, "pad_type_id"_a = 0, "pad_token"_a = "[PAD]",
          "length"_a = nb::none(), "pad_to_multiple_of"_a = nb::none(),
          "The host then sees only the padded length.")
      .def("no_padding", [](PyTokenizer& self) { set_padding(self, std::nullopt, Side::kRight); })
      .def_prop_ro("padding",
                   [](const PyTokenizer& self) -> Setting {
                     if (!self.padding) return std::nullopt;
                     nb::dict setting;
                     setting["direction"] = name_of(self.options.pad_side);
                     setting["pad_id"] = static_cast<int32_t>(self.padding->id);
                     setting["length"] = self.padding->length;
                     setting["pad_to_multiple_of"] = self.padding->multiple;
                     return setting;
                   })
      .def_prop_rw(
          "encode_special_tokens",
          [](const PyTokenizer& self) { return self.options.split_special; },
          [](PyTokenizer& self, bool value) { self.options.split_special = value; },
          "Treats special tokens typed in the text as text.")
      .def_prop_rw(
          "as_transformers", [](const PyTokenizer& self) { return self.options.as_transformers; },
          [](PyTokenizer& self, bool value) { self.options.as_transformers = value; },
          "Splits text as transformers does, where its class overrides tokenizer.json.");
}

}  // namespace otro::python
