// Secrets into and out of Python's objects, without CPython's own conversions: those branch on each
// character, and take small numbers from a table.
#pragma once

#include <nanobind/nanobind.h>

#include <optional>
#include <span>
#include <string_view>

#include "ct/buffer.h"

namespace otro::python {

namespace nb = nanobind;

// Python ends a daemon thread that asks for the GIL during exit, which must not unwind through C++.
class WithoutGil {
 public:
  WithoutGil() = default;
  WithoutGil(const WithoutGil&) = delete;
  WithoutGil& operator=(const WithoutGil&) = delete;
  ~WithoutGil();

 private:
  PyThreadState* state_ = PyEval_SaveThread();
};

template <class Work>
auto without_gil(Work&& work) {
  const WithoutGil released;
  return work();
}

// The memory of an object with the buffer protocol, which cannot move while this lasts.
class Memory {
 public:
  Memory(nb::handle object, bool writable);
  Memory(Memory&& other) noexcept : view_(std::exchange(other.view_, {})) {}
  ~Memory() { PyBuffer_Release(&view_); }

  // These two throw if the items are of another kind.
  std::span<char> bytes() const;
  std::span<uint32_t> words() const;
  size_t item_size() const { return view_.itemsize; }

 private:
  Py_buffer view_{};
};

// A str, or anything like bytes.
class TextArgument {
 public:
  explicit TextArgument(nb::handle object);
  // Needs no GIL.
  std::string_view utf8();

 private:
  nb::object string_;
  std::optional<Memory> memory_;
  std::optional<ct::Bytes> converted_;
};

// An array of 32 or 64-bit integers, or any sequence of integers.
class IdsArgument {
 public:
  explicit IdsArgument(nb::handle object);
  std::span<const uint32_t> ids() const { return ids_; }

 private:
  std::optional<Memory> memory_;
  std::optional<ct::Words> converted_;
  std::span<const uint32_t> ids_;
};

// A tuple, which no other thread can change. It refuses one text in place of many.
nb::tuple items_of(nb::handle sequence, const char* what);

ct::Word from_int(nb::handle number);
// Takes -1 or a number below 2^30, and always makes a new object.
nb::int_ to_int(ct::Word number);
nb::typed<nb::list, int> to_list(std::span<const uint32_t> numbers);
nb::str to_str(std::string_view utf8);
nb::bytes to_bytes(std::string_view bytes);

}  // namespace otro::python
