#include "audit/common/lockstep.h"
#include "audit/common/prompts.h"
#include "audit/levels.h"
#include "audit/table/record.h"
#include "audit/table/replay.h"
#include "audit/table/statistics.h"
#include "base/fail.h"

namespace otro::audit {
namespace {

struct Trace {
  std::string name;
  std::string path;
};

// Compares what must be the same for every prompt: all accesses, or beside an ORAM those that
// go round it. Returns how many accesses there were in all.
size_t compare_exactly(const Context& context, const std::vector<Trace>& traces,
                       LevelResult& result) {
  constexpr unsigned kTableShift = 32;
  Lockstep lockstep(context.scratch / "spool", context.hidden_bits());
  size_t accesses = 0;
  for (const Trace& trace : traces) {
    context.tick(join("reading ", trace.name));
    TraceReader reader(trace.path);
    Plot& plot = result.plots.emplace_back(Plot{reader.header.work, trace.name});
    const bool has_oram = reader.header.blocks != 0;
    lockstep.begin();
    for (Event event{}; reader.next(event);) {
      if (event.size == 0) continue;
      ++accesses;
      const uint64_t table = (event.table + 1) << kTableShift;
      const bool is_compared = !has_oram || event.touch == ct::Touch::kRead;
      if (is_compared || event.touch == ct::Touch::kSlot)
        plot.add(table + event.offset, event.size);
      if (!is_compared) continue;
      lockstep.on_instruction(table);  // A table stands for the code that reads it.
      lockstep.on_data(event.offset, event.size, false);
    }
    const Differences differences = lockstep.end();
    const auto add = [&](const char* kind, uint64_t table) {
      const size_t number = (table >> kTableShift) - 1;
      const Site site = number < reader.tables.size() ? reader.tables[number].site : Site{"start"};
      result.add({kind, site, {traces[0].name, trace.name}, reader.header.work});
    };
    for (const auto& [table, difference] : differences.addresses) add("address", table);
    if (differences.branch) add("order of accesses", differences.branch->first);
  }
  return accesses;
}

void test_orams(const std::vector<Trace>& traces, const TraceHeader& header, LevelResult& result) {
  OramReader reader(result);
  std::vector<OramTrace> samples;
  samples.reserve(traces.size());
  for (const Trace& trace : traces) samples.push_back(reader.read(trace.path, trace.name));
  test_randomness(samples, header, result);

  LevelResult control{result.level};  // Two sessions with the same keys.
  test_randomness({samples[0], samples[0]}, header, control);
  if (control.findings.empty()) result.doubt(kMissedKnownLeak);
}

// This gives no verdict: a guess from random slots can hold a word of the prompt by chance.
void replay(const Context& context, const std::vector<Trace>& traces, const TraceHeader& header,
            LevelResult& result) {
  const Attacker attacker(context.tokenizer);
  const size_t first = result.replays.size();
  for (const Trace& trace : traces) {
    result.replays.push_back({header.work, trace.name, attacker.recover(trace.path)});
  }
  for (size_t i = 0; i < context.prompts.size(); ++i) {
    // As the tokenizer sees it, after any normalizer.
    const std::string text = context.tokenizer.decode(
        context.tokenizer.encode(context.prompts[i].text, {.add_special = false}));
    Replay& own = result.replays[first + i];
    const Replay& other = result.replays[first + (i + 1) % traces.size()];
    own.share = share_recovered(text, own.text);
    own.share_from_other = share_recovered(text, other.text);
  }
}

size_t analyse_traces(const Context& context, const std::vector<Trace>& traces,
                      LevelResult& result) {
  const TraceHeader header = TraceReader(traces[0].path).header;
  const size_t accesses = compare_exactly(context, traces, result);
  if (accesses == 0) result.doubt("no access was recorded");
  if (header.blocks != 0) test_orams(traces, header, result);
  if (context.options.replay) replay(context, traces, header, result);
  return accesses;
}

std::vector<Trace> record_all(const Context& context, const std::vector<Job>& jobs,
                              const EngineOptions& engine) {
  std::vector<Trace> traces;
  for (const Job& job : jobs) {
    context.tick(join(name_of(job.work), " ", job.name));
    traces.push_back({job.name, context.scratch / join("trace-", traces.size())});
    record_trace(context.tokenizer, engine, job, 0, File::create(traces.back().path));
  }
  return traces;
}

}  // namespace

void audit_table(const Context& context, LevelResult& result) {
  LevelResult control{result.level};
  compare_exactly(context, record_all(context, write_known_leak(context), {Engine::kScan}),
                  control);
  if (control.findings.empty()) result.doubt(kMissedKnownLeak);

  size_t accesses = 0;
  if (context.prompts.empty()) {
    std::vector<Trace> saved;
    saved.reserve(context.options.files.size());
    for (const std::string& path : context.options.files) saved.push_back({path, path});
    accesses = analyse_traces(context, saved, result);
  } else {
    for (const Work work : {Work::kEncode, Work::kDecode}) {
      const std::vector<Job> jobs = write_jobs(context, work, context.prompts);
      accesses +=
          analyse_traces(context, record_all(context, jobs, context.options.engine), result);
    }
  }
  result.summary = join(accesses, " table accesses");
}

}  // namespace otro::audit
