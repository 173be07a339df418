#pragma once

#include <simdjson.h>

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/fail.h"
#include "base/public_text.h"

namespace otro::model {

// A JSON value that knows its key, so that its errors can name it. A line's record has none.
class Json {
 public:
  Json(simdjson::dom::element element, std::string_view key) : element_(element), key_(key) {}

  template <class T>
  T as() const {
    T value{};
    if (element_.get(value) != simdjson::SUCCESS) fail(name(), " has the wrong type");
    return value;
  }

  template <class T>
  bool is() const {
    return element_.is<T>();
  }

  // Null counts as absent.
  std::optional<Json> find(std::string_view key) const {
    simdjson::dom::element member;
    const auto error = as<simdjson::dom::object>().at_key(key).get(member);
    if (error != simdjson::SUCCESS || member.is_null()) return std::nullopt;
    return Json(member, key);
  }

  Json operator[](std::string_view key) const {
    const auto member = find(key);
    if (!member) fail(name(), " has no ", in_quotes(key));
    return *member;
  }

  template <class T>
  T get(std::string_view key, T otherwise) const {
    const auto member = find(key);
    return member ? member->as<T>() : otherwise;
  }

  std::string text() const { return std::string(as<std::string_view>()); }

  std::vector<Json> items() const {
    std::vector<Json> items;
    for (const auto item : as<simdjson::dom::array>()) items.emplace_back(item, key_);
    return items;
  }

 private:
  std::string name() const { return key_.empty() ? "the record" : in_quotes(key_); }

  simdjson::dom::element element_;
  std::string_view key_;
};

// A line of a file with one object on each. Nothing if it is blank.
inline std::optional<Json> parse_record(simdjson::dom::parser& parser, std::string_view line) {
  line = without_byte_order_mark(line);
  if (line.find_first_not_of(" \t\r") == std::string_view::npos) return std::nullopt;
  simdjson::dom::element record;
  const auto error = parser.parse(line.data(), line.size()).get(record);
  if (error == simdjson::SUCCESS) return Json(record, {});
  if (!simdjson::validate_utf8(line)) fail("the file must be saved as UTF-8");
  if (error == simdjson::NUMBER_ERROR) fail("a number is malformed, or has over 64 bits");
  if (error == simdjson::STRING_ERROR) fail("a string has a bad escape, or half a surrogate pair");
  if (line.contains("}\r{")) fail("lines must end in LF or CRLF, not in CR alone");
  fail("not one JSON object on one line");
}

}  // namespace otro::model
