#include "base/fail.h"
#include "measure/engine_names.h"
#include "python/tokenizer.h"

namespace otro::python {
namespace {

using Hash = std::optional<std::string>;

template <class Load>
PyTokenizer open(const std::string& engine_name, const Hash& hash, bool offline, Load load) {
  const Engine engine = engine_from(engine_name);
  if (hash && hash->size() != 64) throw nb::value_error("expected_sha256 needs 64 digits");
  const nb::object python = nb::module_::import_("sys").attr("executable");
  const LoadOptions options{.offline = offline,
                            .expected_sha256 = hash.value_or(""),
                            .python = python.is_none() ? "" : nb::cast<std::string>(python)};
  return without_gil([&] {
    const Tokenizer tokenizer = load(options);
    if (engine == Engine::kScan) return PyTokenizer{tokenizer};
    return PyTokenizer{Sessions(tokenizer, {engine}).open(""), engine};
  });
}

PyTokenizer from_contents(const Text& contents, const std::string& engine, const Hash& hash) {
  TextArgument text(contents);
  return open(engine, hash, false,
              [&](const auto& options) { return Tokenizer::from_bytes(text.utf8(), options); });
}

nb::bytes compiled_bytes(const PyTokenizer& self) {
  return to_bytes(without_gil([tokenizer = self.tokenizer] { return tokenizer.to_bytes(); }));
}

struct PySessions {
  Sessions sessions;
  PyTokenizer prototype;
};

void bind_sessions(nb::module_& module) {
  nb::class_<PySessions>(module, "Sessions", "Gives each client ORAMs and keys of its own.")
      .def(
          "__init__",
          [](PySessions* self, PyTokenizer prototype, const std::string& engine, size_t budget) {
            prototype.engine = engine_from(engine);
            Sessions sessions(prototype.tokenizer,
                              {.engine = prototype.engine, .memory_budget = budget});
            new (self) PySessions{std::move(sessions), std::move(prototype)};
          },
          "tokenizer"_a, nb::kw_only(), "engine"_a = "pool",
          "memory_budget"_a = EngineOptions().memory_budget)
      .def(
          "open",
          [](PySessions& self, const std::string& client_id) {
            PyTokenizer session = self.prototype;
            session.tokenizer = self.sessions.open(client_id);
            return session;
          },
          "client_id"_a)
      .def(
          "close",
          [](PySessions& self, const std::string& client_id) {
            without_gil([&] { self.sessions.close(client_id); });
          },
          "client_id"_a, "Wipes the session. Later calls on it raise Error.");
}

}  // namespace

Engine engine_from(const std::string& name) {
  if (std::ranges::count(measure::kEngineNames, name) == 0) {
    throw nb::value_error("engine must be scan, pool, sqrt, path or plain");
  }
  return measure::engine_named(name);
}

void bind_loading(nb::module_& module, TokenizerClass& type) {
  const auto engine = "engine"_a = "scan";
  const auto hash = "expected_sha256"_a = nb::none();
  type.def_static(
          "from_file",
          [](const std::filesystem::path& path, const std::string& name, const Hash& expected) {
            return open(name, expected, true, [&](const auto& options) {
              return Tokenizer::load(std::filesystem::absolute(path), options);
            });
          },
          "path"_a, nb::kw_only(), engine, hash, "A tokenizer.json, a folder or a compiled file.")
      .def_static(
          "from_pretrained",
          [](const std::filesystem::path& identifier, const std::optional<std::string>& revision,
             const std::string& name, const Hash& expected, bool offline) {
            const bool has_revision = revision && !std::filesystem::exists(identifier);
            const std::string source = identifier.string() + (has_revision ? "@" + *revision : "");
            return open(name, expected, offline,
                        [&](const auto& options) { return Tokenizer::load(source, options); });
          },
          "identifier"_a, "revision"_a = nb::none(), nb::kw_only(), engine, hash,
          "offline"_a = false, "A Hub name, or what from_file takes.")
      .def_static("from_str", from_contents, "json"_a, nb::kw_only(), engine, hash)
      .def_static("from_buffer", from_contents, "buffer"_a, nb::kw_only(), engine, hash)
      .def(
          "compile",
          [](const PyTokenizer& self, const std::filesystem::path& path) {
            if (path.extension() == ".json")
              fail(path.string(), ": not writing over JSON; name it *.otro");
            without_gil([&] { self.tokenizer.save(path); });
          },
          "path"_a, "Writes a file that loads in milliseconds, chat template included.")
      .def_prop_ro("engine",
                   [](const PyTokenizer& self) {
                     return measure::kEngineNames[static_cast<size_t>(self.engine)];
                   })
      .def_prop_ro(
          "config",
          [](const PyTokenizer& self) {
            const auto json = without_gil([&] { return self.tokenizer.config(); });
            return nb::cast<nb::typed<nb::dict, nb::str, Any>>(
                nb::module_::import_("json").attr("loads")(json));
          },
          "The settings of tokenizer_config.json.")
      .def("__copy__", [](const PyTokenizer& self) { return self; })
      .def("__deepcopy__", [](const PyTokenizer& self, const Any& /*memo*/) { return self; })
      .def("__getstate__",
           [](const nb::pointer_and_handle<PyTokenizer>& self) {
             const EncodeOptions& options = self.p->options;
             return nb::make_tuple(compiled_bytes(*self.p), self.h.attr("engine"),
                                   self.h.attr("truncation"), self.h.attr("padding"),
                                   options.split_special, options.as_transformers);
           })
      .def("__setstate__", [](PyTokenizer* self, const nb::tuple& state) {
        const nb::object made =
            nb::cast(from_contents(nb::cast<Text>(state[0]), nb::cast<std::string>(state[1]), {}));
        if (!state[2].is_none()) made.attr("enable_truncation")(**state[2]);
        if (!state[3].is_none()) made.attr("enable_padding")(**state[3]);
        made.attr("encode_special_tokens") = state[4];
        made.attr("as_transformers") = state[5];
        new (self) PyTokenizer(nb::cast<PyTokenizer>(made));
      });
  bind_sessions(module);
}

}  // namespace otro::python
