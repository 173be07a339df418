#include "audit/table/record.h"

#include "audit/common/interruption.h"
#include "audit/common/prompts.h"
#include "base/fail.h"
#include "measure/engine_names.h"
#include "oram/sizing.h"
#include "tokenizer/plan.h"

namespace otro::audit {
namespace {

constexpr size_t kWantedSlots = 8192;
constexpr size_t kWantedLeaves = 1024;

Direction direction_of(Work work) {
  return work == Work::kDecode ? Direction::kDecode : Direction::kEncode;
}

// Enough for each instance to begin a second epoch, however few look-ups the prompt makes.
size_t requests_for(const Plan& plan, const Job& job) {
  if (!plan.has_orams()) return 1;
  const bool encodes = job.work == Work::kEncode;
  const size_t least = encodes ? job.capacity.bytes : job.capacity.ids;
  if (plan.options().engine == Engine::kPath)
    return std::max<size_t>(2, divide_up(kWantedLeaves, least));
  const oram::PoolShape pool = plan.pool_shape(direction_of(job.work));
  const size_t wanted = pool.instances * pool.epoch + kWantedSlots;
  return divide_up(wanted, encodes ? round_up(least, pool.pad_step) : least);
}

}  // namespace

void record_trace(const Tokenizer& tokenizer, const EngineOptions& engine, const Job& job,
                  size_t requests, const File& out) {
  const Plan plan(tokenizer, engine);
  const TraceHeader header{measure::kEngineNames[static_cast<size_t>(engine.engine)],
                           name_of(job.work),
                           tokenizer.info().sha256,
                           std::string(ct::isa_name(ct::active_isa())),
                           job.capacity,
                           requests != 0 ? requests : requests_for(plan, job),
                           plan.has_orams() ? plan.block_shape(direction_of(job.work)).count : 0};
  const Session session = Sessions(tokenizer, engine).open("");
  if (engine.engine == Engine::kPlain) session.prepare_to_encode();
  const File nowhere = File::create("/dev/null");
  TraceWriter writer(out, header);
  for (size_t i = 0; i < header.requests; ++i) {
    Interruption::throw_if_pending();
    const File input = File::open(job.path);
    run_job(work_of(input), input, session, nowhere);
    writer.end_request();
  }
}

void trace_prompt(const Tokenizer& tokenizer, const EngineOptions& engine, Work work,
                  const std::string& prompt_path, size_t capacity, size_t requests,
                  const std::string& out_path) {
  require_other_file(out_path, prompt_path);
  const Prompt prompt = read_prompt(prompt_path);
  const Capacity least = capacity_for(tokenizer, {&prompt, 1});
  const size_t needed = std::max(least.bytes, least.ids);
  if (capacity == 0) capacity = round_up(needed, 256);
  if (capacity < needed) fail(prompt_path, ": it needs --capacity ", needed, " or more");
  const Interruption interruption;
  const Scratch scratch;
  const auto size = static_cast<uint32_t>(capacity);
  const Job job = write_job(scratch / "job", work, {size, size}, prompt, tokenizer);
  naming(out_path, [&] { record_trace(tokenizer, engine, job, requests, File::create(out_path)); });
}

}  // namespace otro::audit
