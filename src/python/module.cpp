#include "python/tokenizer.h"

using namespace otro::python;

NB_MODULE(_core, module) {
  nb::set_leak_warnings(false);  // Daemon threads and forked children do hold objects at exit.
  module.attr("__version__") = OTRO_VERSION;
  const nb::exception<otro::Error> error(module, "Error", PyExc_ValueError);
  const nb::exception<otro::InputError> input_error(module, "InputError", error);

  TokenizerClass type(module, "Tokenizer", "Follows tokenizers.Tokenizer. Threads can share it.");
  bind_loading(module, type);
  bind_settings(type);
  bind_vocabulary(type);
  bind_encoding(module, type);
  bind_chats(type);
  bind_decoding(module, type);
}
