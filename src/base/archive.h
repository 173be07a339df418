// Saves structs, and loads them with their Arrays left in place in the mapped file.
//
// A struct takes part by listing its members in `fields(archive)`. If it also has `is_sound()`,
// loading refuses it unless that holds, so that no size read from a file leads out of bounds.
#pragma once

#include <cstdint>
#include <cstring>
#include <optional>
#include <string>
#include <type_traits>
#include <variant>
#include <vector>

#include "base/array.h"
#include "base/fail.h"
#include "base/numbers.h"

namespace otro {

constexpr size_t kArrayAlignment = 64;

template <class T>
concept Scalar = std::is_arithmetic_v<T> || std::is_enum_v<T>;

class ArchiveWriter {
 public:
  template <class... Ts>
  void operator()(const Ts&... values) {
    (write(values), ...);
  }

  std::string bytes;

 private:
  template <Scalar T>
  void write(const T& value) {
    bytes.append(reinterpret_cast<const char*>(&value), sizeof value);
  }
  template <class T>
    requires std::is_class_v<T>
  void write(const T& value) {
    const_cast<T&>(value).fields(*this);
  }
  void write(const std::string& text) {
    write(uint64_t{text.size()});
    bytes += text;
  }
  template <class T>
  void write(const std::vector<T>& items) {
    write(uint64_t{items.size()});
    for (const T& item : items) write(item);
  }
  template <class T>
  void write(const std::optional<T>& value) {
    write(value.has_value());
    if (value) write(*value);
  }
  template <class... Ts>
  void write(const std::variant<Ts...>& value) {
    write(static_cast<uint8_t>(value.index()));
    std::visit([this](const auto& held) { this->write(held); }, value);
  }
  template <class T>
  void write(const Array<T>& items) {
    write(uint64_t{items.size()});
    bytes.resize(round_up(bytes.size(), kArrayAlignment));
    bytes.append(reinterpret_cast<const char*>(items.data()), items.size() * sizeof(T));
  }
};

class ArchiveReader {
 public:
  explicit ArchiveReader(Array<char> bytes) : bytes_(std::move(bytes)) {}

  template <class... Ts>
  void operator()(Ts&... values) {
    (read(values), ...);
  }

 private:
  static void require(bool sound) {
    if (!sound) fail("the compiled tokenizer is corrupt; compile it again");
  }
  const char* take(uint64_t count, size_t item_size) {
    require(offset_ <= bytes_.size() && count <= (bytes_.size() - offset_) / item_size);
    return bytes_.data() + std::exchange(offset_, offset_ + count * item_size);
  }
  template <class T>
  T next() {
    T value{};
    read(value);
    return value;
  }

  template <Scalar T>
  void read(T& value) {
    std::memcpy(&value, take(1, sizeof value), sizeof value);
  }
  void read(bool& value) { value = next<uint8_t>() != 0; }
  template <class T>
    requires std::is_class_v<T>
  void read(T& value) {
    value.fields(*this);
    if constexpr (requires { value.is_sound(); }) require(value.is_sound());
  }
  void read(std::string& text) {
    const auto size = next<uint64_t>();
    text.assign(take(size, 1), size);
  }
  template <class T>
  void read(std::vector<T>& items) {
    for (auto left = next<uint64_t>(); left > 0; --left) read(items.emplace_back());
  }
  template <class T>
  void read(std::optional<T>& value) {
    if (next<bool>()) value = next<T>();
  }
  template <class... Ts>
  void read(std::variant<Ts...>& value) {
    const auto index = next<uint8_t>();
    require(index < sizeof...(Ts));
    size_t i = 0;
    ((i++ == index ? void(value = next<Ts>()) : void()), ...);
  }
  template <class T>
  void read(Array<T>& items) {
    const auto size = next<uint64_t>();
    offset_ = round_up(offset_, kArrayAlignment);
    items = Array<T>({reinterpret_cast<const T*>(take(size, sizeof(T))), size}, bytes_.owner());
  }

  Array<char> bytes_;
  size_t offset_ = 0;
};

}  // namespace otro
