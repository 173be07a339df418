#include "prefill/graph/files.h"

#include "base/file.h"

namespace otro::prefill {
namespace {

constexpr size_t kMaxJsonBytes = size_t{100} << 20;  // As for a safetensors header.

simdjson::dom::element parse_json(simdjson::dom::parser& parser, std::string_view text,
                                  std::string_view name) {
  if (text.size() > kMaxJsonBytes) fail(name, " is over 100 MiB");
  text = without_byte_order_mark(text);
  simdjson::dom::element root;
  if (const auto error = parser.parse(text.data(), text.size()).get(root)) {
    fail(name, " is not valid JSON: ", simdjson::error_message(error));
  }
  return root;
}

}  // namespace

JsonDocument::JsonDocument(std::string_view text, std::string_view name)
    : root_(parse_json(parser_, text, name), name) {}

JsonDocument JsonDocument::read(const std::filesystem::path& path, std::string_view name) {
  const Array<char> text = naming(std::string(name), [&] { return File::open(path).map(); });
  return {{text.data(), text.size()}, name};
}

uint32_t count_in(const model::Json& object, std::string_view key, uint32_t most,
                  uint32_t otherwise) {
  if (otherwise != 0 && !object.find(key)) return otherwise;
  const auto count = object[key].as<int64_t>();
  if (count < 1 || std::cmp_greater(count, most)) fail(in_quotes(key), " must be from 1 to ", most);
  return count;
}

double positive_in(const model::Json& object, std::string_view key, double otherwise) {
  if (otherwise != 0 && !object.find(key)) return otherwise;
  const auto value = object[key].as<double>();
  if (value <= 0) fail(in_quotes(key), " must be above zero");
  return value;
}

}  // namespace otro::prefill
