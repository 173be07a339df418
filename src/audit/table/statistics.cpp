#include "audit/table/statistics.h"

#include "audit/table/tests.h"
#include "base/fail.h"
#include "measure/text_table.h"

namespace otro::audit {
namespace {

struct Outcome {
  Finding finding;
  Test test;
};

class Battery {
 public:
  Battery(const std::vector<OramTrace>& traces, const TraceHeader& header, LevelResult& result)
      : traces_(traces), header_(header), result_(result) {}

  void run_on(uint64_t range) {
    std::vector<const Sample*> samples;
    for (const OramTrace& trace : traces_) {
      const auto found = trace.samples.find(range);
      if (found == trace.samples.end() || found->second.slots.empty()) {
        return result_.doubt(join(trace.name, " lacks the reads of an ORAM that others have"));
      }
      samples.push_back(&found->second);
    }
    const auto add = [&](const char* kind, const Test& test, size_t a, size_t b) {
      std::vector<std::string> inputs = {traces_[a].name};
      if (b != a) inputs.push_back(traces_[b].name);
      outcomes_.push_back({{kind, samples[a]->site, inputs}, test});
    };
    for (size_t i = 0; i < samples.size(); ++i) {
      const Sample& sample = *samples[i];
      add("uniformity", test_uniformity(sample.slots, range), i, i);
      add("correlated epochs", test_correlation(sample, sample, true, range), i, i);
      if (header_.engine == "path") add("repeated slot", test_collisions(sample, range), i, i);
      if (header_.engine == "pool") {
        add("correlated instances", test_correlation(sample, sample, false, range), i, i);
      }
      if (i == 0) continue;
      add("correlated instances", test_correlation(*samples[0], sample, false, range), 0, i);
      add("distance", test_distance(samples[0]->slots, sample.slots), 0, i);
      add("distinguisher", test_distinguisher(samples[0]->slots, sample.slots, range), 0, i);
    }
  }

  // Holm's method: the smallest of n p-values is held to rate / n, the next to rate / (n - 1).
  void judge() {
    std::ranges::stable_sort(outcomes_, {}, [](const Outcome& outcome) { return outcome.test.p; });
    for (size_t i = 0; i < outcomes_.size(); ++i) {
      auto [finding, test] = outcomes_[i];
      if (test.p > kFalseAlarmRate / static_cast<double>(outcomes_.size() - i)) break;
      finding.detail = join(header_.work, ": ", test.measure, " ", std::setprecision(3),
                            test.effect, ", p < ", std::max(test.p, 1e-300));
      result_.add(finding);
    }
  }

  void state_power() {
    std::map<std::string, double> weakest;
    for (const auto& [finding, test] : outcomes_) {
      if (!test.least_found) continue;
      const double least =
          test.least_found(kFalseAlarmRate / static_cast<double>(outcomes_.size()));
      weakest[test.measure] = std::max(weakest[test.measure], least);
    }
    std::string effects;
    for (const auto& [measure, least] : weakest) {
      if (least > 1) result_.doubt(join("the traces are too short to test the ", measure));
      effects += join(effects.empty() ? "" : "; ", measure, " ", measure::fixed(least, 3));
    }
    result_.notes.push_back(join(header_.work, ": ", outcomes_.size(),
                                 " tests at a joint false-alarm rate of ", kFalseAlarmRate,
                                 ". Smallest effects that fail: ", effects, "."));
  }

 private:
  const std::vector<OramTrace>& traces_;
  const TraceHeader& header_;
  LevelResult& result_;
  std::vector<Outcome> outcomes_;
};

}  // namespace

void test_randomness(const std::vector<OramTrace>& traces, const TraceHeader& header,
                     LevelResult& result) {
  if (traces[0].samples.empty()) return result.doubt("no ORAM read was recorded");
  Battery battery(traces, header, result);
  for (const auto& [range, sample] : traces[0].samples) battery.run_on(range);
  battery.judge();
  battery.state_power();
}

}  // namespace otro::audit
