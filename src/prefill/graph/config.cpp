#include "prefill/graph/config.h"

#include <cmath>

#include "prefill/device/device.h"

namespace otro::prefill {
namespace {

using model::Json;

// With a pass of at most kMaxChunkTokens, these keep a kernel's items below 2^32.
constexpr uint32_t kMaxVocabulary = 1 << 24;
constexpr uint32_t kMaxWidth = 1 << 18;
constexpr uint32_t kMaxHeads = 1024;
constexpr uint32_t kMaxHeadSize = 256;
constexpr uint32_t kMaxLayers = 1024;

enum class Family : uint8_t { kLlama, kQwen3, kGemma3, kPhi3 };

// What transformers assumes where a config is silent. Gemma's own configs leave much out.
struct Architecture {
  Family family;
  std::string_view model_type;
  std::string_view class_name;
  uint32_t context;
  uint32_t vocabulary = 0;
  uint32_t heads = 0;
  uint32_t key_heads = 0;
  uint32_t head_size = 0;
};

constexpr Architecture kArchitectures[] = {
    {Family::kLlama, "llama", "LlamaForCausalLM", 2048},
    {Family::kQwen3, "qwen3", "Qwen3ForCausalLM", 32768, 0, 0, 0, 128},
    {Family::kGemma3, "gemma3_text", "Gemma3ForCausalLM", 131072, 262208, 8, 4, 256},
    {Family::kGemma3, "gemma3", "Gemma3ForConditionalGeneration", 131072, 262208, 8, 4, 256},
    {Family::kPhi3, "phi3", "Phi3ForCausalLM", 4096},
};

const Architecture& architecture_of(const Json& root) {
  const std::string type = root["model_type"].text();
  const auto* found = std::ranges::find(kArchitectures, type, &Architecture::model_type);
  if (found == std::end(kArchitectures)) {
    fail("the architecture ", in_quotes(type),
         " is not supported; otro runs llama, qwen3, gemma3 and phi3");
  }
  if (const auto classes = root.find("architectures")) {
    for (const Json& name : classes->items()) {
      if (name.text() != found->class_name) refuse("the architecture ", in_quotes(name.text()));
    }
  }
  return *found;
}

void refuse_other_arithmetic(const Json& json) {
  for (const char* key : {"quantization_config", "quantization"}) {
    if (const auto method = json.find(key)) {
      fail("quantised weights (", in_quotes(method->get<std::string_view>("quant_method", key)),
           ") are not supported");
    }
  }
  for (const char* key : {"attention_bias", "mlp_bias", "use_bidirectional_attention"}) {
    if (json.get(key, false)) refuse(in_quotes(key));
  }
  for (const char* key : {"attn_logit_softcapping", "final_logit_softcapping"}) {
    if (json.find(key)) refuse(in_quotes(key));
  }
}

Config read_sizes(const Json& json, const Architecture& usual) {
  const auto width = [&](std::string_view key, uint32_t most, uint32_t otherwise = 0) {
    const uint32_t size = count_in(json, key, most, otherwise);
    if (size % kPack != 0 || size > most) refuse(in_quotes(key), " of ", size);
    return size;
  };
  Config config;
  config.vocabulary = count_in(json, "vocab_size", kMaxVocabulary, usual.vocabulary);
  config.hidden = width("hidden_size", kMaxWidth);
  config.intermediate = width("intermediate_size", kMaxWidth);
  config.heads = count_in(json, "num_attention_heads", kMaxHeads, usual.heads);
  config.key_heads = count_in(json, "num_key_value_heads", kMaxHeads,
                              usual.key_heads != 0 ? usual.key_heads : config.heads);
  if (config.heads % config.key_heads != 0) fail("the key heads do not divide the query heads");
  config.head_size = width("head_dim", kMaxHeadSize,
                           usual.head_size != 0 ? usual.head_size : config.hidden / config.heads);
  config.context = count_in(json, "max_position_embeddings", kMaxContext, usual.context);
  config.layers.resize(count_in(json, "num_hidden_layers", kMaxLayers));
  return config;
}

// Kind 0 sees every key, and kind 1 has a sliding window.
void read_layer_kinds(const Json& json, Family family, Config& config) {
  const bool is_sliding_qwen = family == Family::kQwen3 && json.get("use_sliding_window", false);
  for (size_t i = 0; i < config.layers.size(); ++i) {
    config.layers[i] = (family == Family::kGemma3 &&
                        (i + 1) % count_in(json, "sliding_window_pattern", kMaxLayers, 6) != 0) ||
                       (family == Family::kPhi3 && json.find("sliding_window")) ||
                       (is_sliding_qwen && json.find("sliding_window") &&
                        i >= json.get<uint64_t>("max_window_layers", 28));
  }
  const auto types = json.find("layer_types");
  if (!types || family == Family::kLlama || family == Family::kPhi3) return;
  const std::vector<Json> names = types->items();
  if (names.size() != config.layers.size()) fail("\"layer_types\" does not list every layer");
  for (size_t i = 0; i < names.size(); ++i) {
    const std::string name = names[i].text();
    config.layers[i] = name == "sliding_attention";
    if (config.layers[i] == 0 && name != "full_attention") refuse("the layer ", in_quotes(name));
  }
}

// transformers 4 wrote "rope_theta" and "rope_scaling", and 5 writes "rope_parameters".
void read_kinds(const Json& json, Family family, Config& config) {
  const bool is_gemma = family == Family::kGemma3;
  const bool is_phi = family == Family::kPhi3;
  const auto newer = [&](std::string_view kind) {
    const auto parameters = json.find("rope_parameters");
    return is_gemma && parameters ? parameters->find(kind) : parameters;
  };
  RopeDefaults defaults{
      positive_in(json, "rope_theta", is_gemma ? 1e6 : 1e4),
      config.head_size,
      config.context,
      is_phi ? count_in(json, "original_max_position_embeddings", kMaxContext, 4096) : 0,
      positive_in(json, "partial_rotary_factor", 1),
      is_phi};
  const auto older = json.find("rope_scaling");
  config.kinds = {{read_rope(older ? older : newer("full_attention"), defaults)}};
  config.context = config.kinds[0].rope.context;
  if (std::ranges::count(config.layers, 1) == 0) return;

  defaults.theta = positive_in(json, "rope_local_base_freq", 1e4);
  config.kinds.push_back(
      {is_gemma ? read_rope(newer("sliding_attention"), defaults) : config.kinds[0].rope,
       count_in(json, "sliding_window", kMaxContext, 4096)});
}

void read_stop_ids(const Json& json, Config& config) {
  const auto ids = json.find("eos_token_id");
  if (!ids) return;
  config.stop_ids.clear();
  const bool is_list = ids->as<simdjson::dom::element>().is_array();
  for (const Json& id : is_list ? ids->items() : std::vector{*ids}) {
    const auto value = id.as<int64_t>();
    if (value >= 0 && std::cmp_less(value, config.vocabulary)) config.stop_ids.push_back(value);
  }
}

Config read_shape(const Json& root) {
  const Architecture& architecture = architecture_of(root);
  const Family family = architecture.family;
  const bool is_gemma = family == Family::kGemma3;
  const Json json = architecture.model_type == "gemma3" ? root["text_config"] : root;
  refuse_other_arithmetic(root);
  refuse_other_arithmetic(json);
  Config config = read_sizes(json, architecture);
  read_layer_kinds(json, family, config);
  read_kinds(json, family, config);
  if (is_gemma) config.stop_ids = {1};
  read_stop_ids(json, config);
  read_stop_ids(root, config);

  const auto activation = json.get<std::string_view>(is_gemma ? "hidden_activation" : "hidden_act",
                                                     is_gemma ? "gelu_pytorch_tanh" : "silu");
  config.is_gelu = activation == "gelu_pytorch_tanh";
  if (!config.is_gelu && activation != "silu") refuse("the activation ", in_quotes(activation));
  config.epsilon = positive_in(json, "rms_norm_eps", family == Family::kPhi3 ? 1e-5 : 1e-6);
  config.attention_scale =
      1 / std::sqrt(is_gemma ? positive_in(json, "query_pre_attn_scalar", 256) : config.head_size);
  config.embedding_scale = is_gemma ? std::sqrt(config.hidden) : 1;
  config.norm_weight_offset = is_gemma ? 1 : 0;
  config.norms_heads = is_gemma || family == Family::kQwen3;
  config.norms_outputs = is_gemma;
  config.has_tied_head = root.get("tie_word_embeddings", json.get("tie_word_embeddings", is_gemma));
  config.has_fused_weights = family == Family::kPhi3;
  return config;
}

}  // namespace

Config read_config(const ModelFiles& files) {
  Config config = read_shape(JsonDocument::read(files.find("config.json"), "config.json").root());
  constexpr const char* kGeneration = "generation_config.json";
  if (const auto path = files.find_optional(kGeneration)) {
    read_stop_ids(JsonDocument::read(*path, kGeneration).root(), config);
  }
  return config;
}

Config placeholder_config() {
  Config config;
  config.vocabulary = config.hidden = config.intermediate = config.head_size = 2 * kPack;
  config.heads = config.key_heads = 1;
  config.context = kMaxContext;
  config.kinds = {{read_rope(std::nullopt, {1e4, config.head_size, config.context})}};
  config.layers.resize(kSimulatedLayers);
  return config;
}

}  // namespace otro::prefill
