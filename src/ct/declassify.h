// The border between secret and public, and the taint checker's hook: under Memcheck, classified
// memory counts as undefined until it is declassified.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "ct/secret.h"

namespace otro::ct {

enum class Reason : uint8_t {
  kOutputSize,     // The size of what goes out.
  kIdCount,        // The number of ids that come in.
  kOutput,         // Bytes on their way to write(), which does not look at them.
  kByteOrderMark,  // Whether a file starts with one.
  kFirstFault,     // Whether input is refused, and where.
  kNfcGrowth,      // The longer length, rounded up, where NFC makes a text longer.
  kJson,           // The file of --chat without --role, whose parser is not oblivious.
  kPythonString,   // What a str shows by its form: its length, and the class of its widest
                   // character.
  kPublicText,     // Text from the tokenizer itself, run through the kernels while it loads.
  kMergeShape,     // Piece lengths and merge positions. The scan engine never gives this reason.
  kOramAddress,    // The slot or path that an ORAM reads, which is random.
  kStashOverflow,  // Whether Path ORAM's stash ran over, which all but never happens.
  kUnprotected,    // The plain engine's look-ups. These stay tainted, so that Memcheck sees them.
};

void classify(const void* data, size_t size);
void declassify(const void* data, size_t size, Reason reason);

inline uint32_t declassify(Word value, Reason reason) {
  declassify(&value, sizeof value, reason);
  return value.raw;
}

inline std::span<const uint32_t> declassify(std::span<const Word> words, Reason reason) {
  declassify(words.data(), words.size_bytes(), reason);
  return {&words.data()->raw, words.size()};
}

inline bool declassify(Mask mask, Reason reason) { return declassify(when(mask, 1U), reason) != 0; }

// Secrets come from the library's caller, and go back to it, in plain types. Neither direction
// makes anything public, and the taint stays.
template <class T>
const Secret<T>* from_caller(const T* data) {
  return reinterpret_cast<const Secret<T>*>(data);
}
template <class T>
Secret<T>* from_caller(T* data) {
  return reinterpret_cast<Secret<T>*>(data);
}
inline const Byte* from_caller(const char* data) { return reinterpret_cast<const Byte*>(data); }
inline Byte* from_caller(char* data) { return reinterpret_cast<Byte*>(data); }
template <class T>
const T* to_caller(const Secret<T>* data) {
  return &data->raw;
}
inline uint32_t to_caller(Word value) { return value.raw; }

}  // namespace otro::ct
