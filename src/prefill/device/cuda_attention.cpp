#include <cudnn_frontend.h>

#include "base/fail.h"
#include "prefill/device/cuda_parts.h"

namespace otro::prefill {
namespace {

namespace fe = cudnn_frontend;
using fe::graph::Tensor_attributes;

enum Uid : int64_t { kQueries = 1, kKeys, kValues, kOutput, kQueryCount, kKeyCount };

void require(fe::error_t status) {
  if (status.is_bad()) fail("cuDNN's attention: ", status.get_message());
}

// cuDNN lists the axes as batch, head, token, number. In memory the token comes before the head.
Tensor_attributes& describe(Tensor_attributes& tensor, Uid uid, int64_t tokens, int64_t heads,
                            int64_t size) {
  return tensor.set_uid(uid)
      .set_name(std::to_string(uid))
      .set_dim({1, heads, tokens, size})
      .set_stride({tokens * heads * size, size, heads * size, 1});
}

}  // namespace

CompiledAttention compile_attention(const AttentionShape& shape, cudnnHandle_t cudnn) {
  const auto graph = std::make_shared<fe::graph::Graph>();
  graph->set_io_data_type(fe::DataType_t::BFLOAT16)
      .set_intermediate_data_type(fe::DataType_t::FLOAT)
      .set_compute_data_type(fe::DataType_t::FLOAT);
  const auto heads = [&](Uid uid, uint32_t tokens, uint32_t count) {
    Tensor_attributes tensor;
    return graph->tensor(describe(tensor, uid, tokens, count, shape.head_size));
  };
  const auto count = [&](Uid uid) {
    Tensor_attributes tensor;
    return graph->tensor(describe(tensor, uid, 1, 1, 1).set_data_type(fe::DataType_t::INT32));
  };

  // With a padding mask, the bottom right corner is that of the counts and not of the arrays.
  fe::graph::SDPA_attributes options;
  options.set_name("attention")
      .set_generate_stats(false)
      .set_attn_scale(shape.scale)
      .set_padding_mask(true)
      .set_seq_len_q(count(kQueryCount))
      .set_seq_len_kv(count(kKeyCount));
  if (shape.max_queries > 1) {  // A lone query sees every key, and its kernel takes no diagonal.
    options.set_diagonal_alignment(fe::DiagonalAlignment_t::BOTTOM_RIGHT)
        .set_diagonal_band_right_bound(0);
  }
  if (shape.window != 0) options.set_diagonal_band_left_bound(static_cast<int>(shape.window));

  const auto output = graph->sdpa(heads(kQueries, shape.max_queries, shape.heads),
                                  heads(kKeys, shape.max_keys, shape.key_heads),
                                  heads(kValues, shape.max_keys, shape.key_heads), options)[0];
  describe(*output, kOutput, shape.max_queries, shape.heads, shape.head_size).set_output(true);
  require(graph->build(cudnn, {fe::HeurMode_t::A}));
  int64_t workspace_bytes = 0;
  require(graph->get_workspace_size(workspace_bytes));

  const auto run = [graph, cudnn](const Attention& attention, void* workspace) {
    std::unordered_map<int64_t, void*> arrays = {
        {kQueries, attention.queries},        {kKeys, attention.keys},
        {kValues, attention.values},          {kOutput, attention.to},
        {kQueryCount, attention.query_count}, {kKeyCount, attention.key_count}};
    require(graph->execute(cudnn, arrays, workspace));
  };
  return {static_cast<size_t>(workspace_bytes), run};
}

}  // namespace otro::prefill
