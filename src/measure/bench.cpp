#include "measure/bench.h"

#include <random>

#include "base/clock.h"
#include "ct/declassify.h"
#include "measure/engine_names.h"
#include "measure/text_table.h"
#include "text/cells.h"
#include "text/utf8.h"
#include "tokenizer/encoding.h"

namespace otro::measure {
namespace {

constexpr size_t kBatchSize = 1024;

// Of at least three samples, and more while time allows.
template <class Sample>
double median_of(Sample sample) {
  std::vector<double> samples;
  for (const Stopwatch total;
       samples.size() < 3 || (samples.size() < 31 && total.seconds() < 0.5);) {
    samples.push_back(sample());
  }
  std::ranges::sort(samples);
  return samples[samples.size() / 2];
}

template <class Call>
double seconds_for(Call call) {
  const Stopwatch watch;
  call();
  return watch.seconds();
}

std::string megabytes(size_t bytes) { return fixed(static_cast<double>(bytes) / 1e6, 1); }

std::vector<std::string> oram_row(const std::string& name, const Tokenizer& tokenizer,
                                  const EngineOptions& options) {
  const auto plan = std::make_shared<Plan>(tokenizer, options);
  const oram::PoolShape shape = plan->pool_shape(Direction::kEncode);
  const bool is_path = options.engine == Engine::kPath;
  std::optional<SessionState> session;
  const double ready = median_of([&] {
    session.emplace(plan);
    return seconds_for([&] { Lease(&*session).prepare(Direction::kEncode); });
  });

  // One sample is a whole epoch, and then its rebuild, so that the two do not disturb each other.
  std::mt19937 random(1);
  std::vector<oram::LookUp> queries(is_path ? kBatchSize : shape.epoch);
  const double look_up = median_of([&] {
    for (oram::LookUp& query : queries) query = {random() % 50'000, random() % 50'000, 0, 0};
    Lease lease(&*session);
    const double seconds = seconds_for([&] {
      for (std::span rest(queries); !rest.empty();
           rest = rest.subspan(std::min(rest.size(), kBatchSize))) {
        lease.table().look_up(rest.first(std::min(rest.size(), kBatchSize)));
      }
    });
    lease.prepare(Direction::kEncode);
    return seconds / static_cast<double>(queries.size());
  });

  const SessionStats stats = session->stats();
  const double rebuild = is_path ? 0 : stats.rebuild_seconds / static_cast<double>(stats.rebuilds);
  const auto unless_path = [&](const std::string& cell) { return is_path ? "-" : cell; };
  return {name,
          unless_path(std::to_string(shape.instances)),
          unless_path(std::to_string(shape.epoch)),
          fixed(look_up * 1e6, 3),
          fixed((look_up + rebuild / static_cast<double>(shape.epoch)) * 1e6, 3),
          unless_path(fixed(rebuild * 1e3, 1)),
          fixed(ready * 1e3, 0),
          megabytes(plan->bytes(Direction::kEncode)),
          megabytes(plan->bytes(Direction::kDecode))};
}

std::string nanoseconds_each(double seconds, size_t count) {
  return count == 0 ? "-" : fixed(seconds * 1e9 / static_cast<double>(count), 1);
}

// One encode, with the seconds of each stage: UTF-8, the text stages, tokens, ids.
std::vector<double> encode_by_stage(const Compiled& compiled, Lease lease, std::string_view text,
                                    std::vector<uint32_t>& ids) {
  std::vector<double> seconds;
  const auto timed = [&](auto stage) { seconds.push_back(seconds_for(stage)); };
  text::Cells cells(0);
  timed([&] {
    cells = text::from_bytes(ct::from_caller(text.data()), text.size(), UINT32_MAX);
    text::require_utf8(cells);
  });
  for (const text::Stage& stage : compiled.pipeline.stages) {
    timed([&] { std::visit([&](const auto& held) { held.apply(cells, {}); }, stage); });
  }
  std::optional<Encoding> encoding;
  timed([&] {
    if (!lease.is_scan()) compiled.merge.prepare(cells);
    Encoding::find_tokens({&encoding.emplace(compiled, std::move(cells), lease, compiled.prefix_ids,
                                             compiled.suffix_ids),
                           1});
    lease.end_request();
  });
  timed([&] { ids = encoding->to_ids({}); });
  return seconds;
}

std::vector<std::string> engine_row(const std::string& name, const Tokenizer& tokenizer,
                                    std::string_view text) {
  const Session session = Sessions(tokenizer, {.engine = engine_named(name)}).open("");
  const std::vector<uint32_t> ids = tokenizer.encode(text);
  std::vector<std::vector<double>> samples;
  const double encode = median_of([&] {
    session.prepare_to_encode();
    std::vector<uint32_t> found;
    samples.push_back(encode_by_stage(Internals::of(tokenizer),
                                      Lease(Internals::session_of(session)), text, found));
    if (found != ids) fail("the ", name, " engine gave other ids than scan");
    return std::ranges::fold_left(samples.back(), 0.0, std::plus());
  });
  const double decode = median_of([&] {
    session.prepare_to_decode();
    return seconds_for([&] { session.decode(ids); });
  });

  std::vector<std::string> row = {name, nanoseconds_each(encode, text.size())};
  for (size_t stage = 0; stage < samples[0].size(); ++stage) {
    std::ranges::sort(samples, {}, [&](const auto& sample) { return sample[stage]; });
    row.push_back(nanoseconds_each(samples[samples.size() / 2][stage], text.size()));
  }
  row.push_back(nanoseconds_each(decode, ids.size()));
  return row;
}

}  // namespace

std::string bench_orams(const Tokenizer& tokenizer) {
  const double hashing = seconds_for([&] { Internals::of(tokenizer).hashed_entries(); });
  return join(Internals::of(tokenizer).hashed_entries().blocks().count,
              " blocks, hashed once for all sessions in ", fixed(hashing * 1e3, 0),
              " ms. Look-ups in batches of ", kBatchSize, ".\n",
              text_table({{"ORAM", "instances", "epoch", "look-up us", "with rebuilds",
                           "rebuild ms", "ready ms", "encoder MB", "decoder MB"},
                          oram_row("pool", tokenizer, {}),
                          oram_row("pool, paper", tokenizer, {.paper_preset = true}),
                          oram_row("sqrt", tokenizer, {.engine = Engine::kSqrt}),
                          oram_row("path", tokenizer, {.engine = Engine::kPath})}));
}

std::string bench_engines(const Tokenizer& tokenizer, std::string_view text) {
  std::vector<std::vector<std::string>> rows = {{"engine, ready", "encode ns/byte", "UTF-8"}};
  rows[0].append_range(Internals::of(tokenizer).pipeline.names());
  rows[0].append_range(std::array{"tokens", "ids", "decode ns/id"});
  for (const std::string& name : kEngineNames) rows.push_back(engine_row(name, tokenizer, text));
  return text_table(rows);
}

}  // namespace otro::measure
