// The objects of the module otro._core.
#pragma once

#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include "format/secret_file.h"
#include "otro/session.h"
#include "python/conversions.h"

namespace otro::python {

using namespace nb::literals;

// These name the types of arguments in the stubs. The conversions check them.
#define OTRO_ARGUMENT(Name, type)                           \
  struct Name : nb::object {                                \
    NB_OBJECT_DEFAULT(Name, object, type, accepts_anything) \
  }
inline bool accepts_anything(PyObject* /*object*/) { return true; }
OTRO_ARGUMENT(Text, "str | bytes | bytearray | memoryview");
OTRO_ARGUMENT(Texts, "collections.abc.Iterable[str | bytes | bytearray | memoryview]");
OTRO_ARGUMENT(Ids, "numpy.typing.ArrayLike");
OTRO_ARGUMENT(Any, "typing.Any");

using Numbers = format::Wiped<std::vector<uint32_t>>;
using Setting = std::optional<nb::typed<nb::dict, nb::str, Any>>;

struct PyEncoding {
  std::optional<Tokenizer> tokenizer;  // A pickle leaves it behind.
  Numbers ids;
  Numbers mask = Numbers(std::vector<uint32_t>());  // Empty if padding is off.
};

// Calls copy what they need of it before they release the GIL.
struct PyTokenizer {
  struct Padding {
    std::optional<uint32_t> length;
    std::optional<uint32_t> multiple;
    uint32_t id;
  };
  struct Names;

  BatchOptions batch(std::optional<size_t> threads) const;
  PyEncoding wrap(std::vector<uint32_t> ids) const;
  std::vector<PyEncoding> wrap(std::vector<std::vector<uint32_t>> lists) const;
  const Names& names();

  Tokenizer tokenizer;
  Engine engine = Engine::kScan;
  EncodeOptions options = {};
  std::optional<Padding> padding = {};
  std::shared_ptr<const Names> cached_names = {};
};

using TokenizerClass = nb::class_<PyTokenizer>;

Engine engine_from(const std::string& name);

void bind_loading(nb::module_& module, TokenizerClass& type);
void bind_settings(TokenizerClass& type);
void bind_vocabulary(TokenizerClass& type);
void bind_encoding(nb::module_& module, TokenizerClass& type);
void bind_chats(TokenizerClass& type);
void bind_decoding(nb::module_& module, TokenizerClass& type);

}  // namespace otro::python
