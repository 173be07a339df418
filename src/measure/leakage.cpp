#include "measure/leakage.h"

#include <absl/hash/hash.h>

#include <cmath>
#include <map>

#include "ct/declassify.h"
#include "measure/text_table.h"
#include "oram/sizing.h"
#include "tokenizer/encoding.h"

namespace otro::measure {
namespace {

using Sighting = Leakage::Sighting;
using Observe = std::function<uint64_t(const Sighting&)>;

struct Band {
  const char* name;
  uint64_t least_bytes;
  uint64_t most_bytes;
};
constexpr Band kBands[] = {{"all", 0, UINT64_MAX},
                           {"<100 B", 0, 99},
                           {"100-500 B", 100, 500},
                           {">500 B", 501, UINT64_MAX}};

uint32_t opened(ct::Word word) { return ct::declassify(word, ct::Reason::kUnprotected); }

class WatchedTable final : public oram::Table {
 public:
  WatchedTable(oram::Table& table, Sighting& sighting) : table_(table), sighting_(sighting) {}

  void look_up(std::span<oram::LookUp> batch) override {
    sighting_.look_ups += batch.size();
    for (const oram::LookUp& query : batch) {
      sighting_.keys = absl::HashOf(sighting_.keys, opened(query.left), opened(query.right));
    }
    table_.look_up(batch);
  }

 private:
  oram::Table& table_;
  Sighting& sighting_;
};

// H(prompt | byte length, observation), in bits: the mean logarithm of how many prompts look alike.
double bits_left(const std::vector<Sighting>& sightings, const Observe& observe) {
  std::map<std::pair<uint64_t, uint64_t>, double> alike;
  for (const Sighting& sighting : sightings) ++alike[{sighting.bytes, observe(sighting)}];
  double sum = 0;
  for (const auto& [seen, count] : alike) sum += count * std::log2(count);
  return sum / static_cast<double>(sightings.size());
}

std::string least_squares_fit(const std::vector<Sighting>& sightings) {
  const auto mean = [&](auto value) {
    double sum = 0;
    for (const Sighting& one : sightings)
      sum += value(static_cast<double>(one.bytes), static_cast<double>(one.look_ups));
    return sum / static_cast<double>(sightings.size());
  };
  const double x0 = mean([](double x, double /*y*/) { return x; });
  const double y0 = mean([](double /*x*/, double y) { return y; });
  const double xx = mean([&](double x, double /*y*/) { return (x - x0) * (x - x0); });
  const double yy = mean([&](double /*x*/, double y) { return (y - y0) * (y - y0); });
  const double xy = mean([&](double x, double y) { return (x - x0) * (y - y0); });
  if (xx == 0 || yy == 0) return "Look-ups against bytes: too little variety for a fit.\n";
  const double intercept = y0 - xy / xx * x0;
  return join("Look-ups = ", fixed(xy / xx, 2), " x bytes ", intercept < 0 ? "- " : "+ ",
              fixed(std::abs(intercept), 2), ", R^2 = ", fixed(xy * xy / (xx * yy), 4), "\n");
}

}  // namespace

Leakage::Leakage(Tokenizer tokenizer, uint32_t pad_to)
    : tokenizer_(std::move(tokenizer)), pad_to_(pad_to) {}

void Leakage::add(std::string_view prompt) {
  const Compiled& compiled = Internals::of(tokenizer_);
  Sighting sighting{.bytes = prompt.size(),
                    .tokens = compiled.prefix_ids.size() + compiled.suffix_ids.size()};
  text::Cells cells = prepare_text(compiled, prompt, UINT32_MAX, {}, false, false);
  for (size_t i = 0; i < cells.size(); ++i) {
    const bool starts_piece = (opened(cells[i]) & (text::kText | text::kCut)) != text::kText;
    sighting.piece_lengths = absl::HashOf(sighting.piece_lengths, starts_piece);
  }
  WatchedTable table(compiled.plain_table(), sighting);
  compiled.merge.find_tokens(cells, table);
  for (size_t i = 0; i < cells.size(); ++i) sighting.tokens += opened(cells[i]) != 0 ? 1 : 0;
  sightings_.push_back(sighting);
}

std::string Leakage::report() const {
  if (sightings_.empty()) fail("it has no prompts");
  const size_t root = oram::square_root_of(
      oram::HashedEntries::shape_for(Internals::of(tokenizer_).merge.entry_count()));
  const Observe nothing = [](const Sighting& /*sighting*/) { return 0; };
  const std::pair<std::string, Observe> views[] = {
      {"no ORAM: every key", &Sighting::keys},
      {"pool's merge loop: word lengths", &Sighting::piece_lengths},
      {"pool unpadded: look-up count alone", &Sighting::look_ups},
      {"pool padded: look-up count alone",
       [&](const Sighting& one) { return divide_up(one.look_ups, root); }},
      {"scan: token count", &Sighting::tokens},
      {join("scan --pad-to ", pad_to_, ": token count"),
       [&](const Sighting& one) { return divide_up(one.tokens, pad_to_); }},
      {"length only", nothing},
  };

  std::vector<std::vector<std::string>> rows = {{"The host sees byte length, and"}, {"(prompts)"}};
  for (const auto& [name, observe] : views) rows.push_back({name});
  for (const Band& band : kBands) {
    std::vector<Sighting> members = sightings_;
    std::erase_if(members, [&](const Sighting& one) {
      return one.bytes < band.least_bytes || one.bytes > band.most_bytes;
    });
    if (members.empty()) continue;
    rows[0].emplace_back(band.name);
    rows[1].push_back(std::to_string(members.size()));
    const double by_length = bits_left(members, nothing);
    for (size_t i = 0; i < std::size(views); ++i) {
      const double left = bits_left(members, views[i].second);
      rows[2 + i].push_back(join(fixed(left, 2), " (", fixed(std::abs(by_length - left), 2), ")"));
    }
  }
  return join("Bits left to guess, H(prompt | observed), out of ",
              fixed(std::log2(sightings_.size()), 2),
              ". In brackets, the bits lost\nbeyond length, I(observed; prompt | bytes).\n\n",
              text_table(rows), "\n", least_squares_fit(sightings_));
}

}  // namespace otro::measure
