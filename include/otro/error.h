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
  // The same fault, with the name of the part that has it.
  InputError within(const std::string& part) const {
    return {part + ": " + cause_, offset_, advice_};
  }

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

class BatchError : public Error {
 public:
  BatchError(size_t index, const std::string& cause)
      : Error("item " + std::to_string(index) + " of the batch: " + cause),
        index_(index),
        cause_(cause) {}

  size_t index() const { return index_; }
  const std::string& cause() const { return cause_; }

 private:
  size_t index_;
  std::string cause_;
};

}  // namespace otro
