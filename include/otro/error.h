#pragma once

#include <cstddef>
#include <stdexcept>
#include <string>

namespace otro {

// Every failure that otro reports. Its message never holds prompt text or ids.
class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// Refused input. The place of the first fault is all that the host learns about it.
class InputError : public Error {
 public:
  InputError(const std::string& cause, size_t offset, const std::string& advice)
      : Error(cause + " at byte " + std::to_string(offset) + "; " + advice),
        cause_(cause),
        advice_(advice),
        offset_(offset) {}

  size_t offset() const { return offset_; }

  // The same fault, in a file where the input began `bytes` in.
  InputError shifted(size_t bytes) const { return {cause_, offset_ + bytes, advice_}; }

 private:
  std::string cause_;
  std::string advice_;
  size_t offset_;
};

class UnknownIdError : public Error {
 public:
  explicit UnknownIdError(size_t index)
      : Error("the id at index " + std::to_string(index) + " is not in this tokenizer"),
        index_(index) {}

  size_t index() const { return index_; }

 private:
  size_t index_;
};

}  // namespace otro
