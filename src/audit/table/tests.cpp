#include "audit/table/tests.h"

#include <boost/math/special_functions/gamma.hpp>
#include <cmath>
#include <numeric>
#include <set>

namespace otro::audit {
namespace {

constexpr size_t kBins = 16;  // It divides every range.
constexpr size_t kWindow = 8;

// `tail` gives the chance of an effect at least that large, and falls as the effect grows.
Test judged(std::string measure, double effect, const std::function<double(double)>& tail) {
  const auto least_found = [tail](double p) {
    double low = 0;
    double high = 2;
    for (int i = 0; i < 20; ++i) (tail((low + high) / 2) > p ? low : high) = (low + high) / 2;
    return high;
  };
  return {std::move(measure), effect, std::min(1.0, tail(effect)), least_found};
}

double count_of(Slots slots) { return static_cast<double>(slots.size()); }

// The bin of a slot, and that of the step to it.
std::array<size_t, 2> features(Slots slots, size_t i, uint64_t range) {
  const uint64_t step = (range + slots[i] - slots[i == 0 ? 0 : i - 1]) % range;
  return {slots[i] * kBins / range, kBins + step * kBins / range};
}

}  // namespace

Test test_uniformity(Slots slots, uint64_t range) {
  const size_t bins = std::gcd(range, kBins);
  if (bins == 1) return {};
  double shares[2][kBins] = {};
  for (const uint32_t slot : slots) {
    shares[0][slot * bins / range] += 1 / count_of(slots);
    shares[1][slot % bins] += 1 / count_of(slots);
  }
  const auto count = static_cast<double>(bins);
  double squares[2] = {};
  for (size_t i = 0; i < 2 * bins; ++i) {
    squares[i / bins] += count * std::pow(shares[i / bins][i % bins] - 1 / count, 2);
  }
  return judged("unevenness (Cohen's w)", std::sqrt(std::max(squares[0], squares[1])),
                [count, n = count_of(slots)](double w) {
                  return 2 * boost::math::gamma_q((count - 1) / 2, n * w * w / 2);
                });
}

Test test_distance(Slots a, Slots b) {
  std::vector<std::pair<uint32_t, double>> steps;
  for (const uint32_t slot : a) steps.emplace_back(slot, 1 / count_of(a));
  for (const uint32_t slot : b) steps.emplace_back(slot, -1 / count_of(b));
  std::ranges::sort(steps);
  double gap = 0;
  double widest = 0;
  for (size_t i = 0; i < steps.size(); ++i) {
    gap += steps[i].second;
    const bool ends_tie = i + 1 == steps.size() || steps[i + 1].first != steps[i].first;
    if (ends_tie) widest = std::max(widest, std::abs(gap));
  }
  const double n = count_of(a) * count_of(b) / (count_of(a) + count_of(b));
  return judged("distance between prompts", widest,
                [n](double d) { return 2 * std::exp(-2 * n * d * d); });
}

Test test_distinguisher(Slots a, Slots b, uint64_t range) {
  const size_t half = std::min(a.size(), b.size()) / (2 * kWindow) * kWindow;
  const Slots sides[] = {a, b};
  double counts[2][2 * kBins] = {};
  for (size_t i = 0; i < 2 * half; ++i) {
    for (const size_t bin : features(sides[i / half], i % half, range)) ++counts[i / half][bin];
  }
  double weights[2 * kBins];
  for (size_t bin = 0; bin < 2 * kBins; ++bin) {
    weights[bin] = std::log((counts[0][bin] + 1) / (counts[1][bin] + 1));
  }
  double guesses = 0;
  double right = 0;
  for (size_t start = 0; start < 2 * half; start += kWindow, ++guesses) {
    const Slots window = sides[start / half].subspan(half + start % half, kWindow);
    double for_a = 0;
    for (size_t i = 0; i < kWindow; ++i) {
      for (const size_t bin : features(window, i, range)) for_a += weights[bin];
    }
    right += (for_a > 0) == (start < half) ? 1 : 0;
  }
  const double advantage = guesses == 0 ? 0 : std::max(0.0, 2 * right / guesses - 1);
  return judged("advantage of a guesser", advantage,
                [guesses](double x) { return std::exp(-guesses * x * x / 2); });  // Hoeffding.
}

Test test_correlation(const Sample& a, const Sample& b, bool same_instance, uint64_t range) {
  double pairs = 0;
  size_t most = 0;
  size_t longest = 1;
  for (const Epoch& x : a.epochs) {
    for (const Epoch& y : b.epochs) {
      if (&a == &b && (&y <= &x || same_instance != (x.instance == y.instance))) continue;
      const size_t length = std::min(x.slots.size(), y.slots.size());
      size_t matches = 0;
      for (size_t i = 0; i < length; ++i) matches += x.slots[i] == y.slots[i] ? 1 : 0;
      most = std::max(most, matches);
      longest = std::max(longest, length);
      ++pairs;
    }
  }
  if (pairs == 0 && !same_instance) return {};
  // k matches in n positions have a chance of at most (n / range)^k / k!, for each pair.
  const auto n = static_cast<double>(longest);
  const double mean = n / static_cast<double>(range);
  return judged(
      "share of slots alike in two epochs", static_cast<double>(most) / n, [=](double share) {
        const double k = share * n;
        return pairs == 0 || k <= mean ? 1
                                       : pairs * std::exp(k * std::log(mean) - std::lgamma(k + 1));
      });
}

Test test_collisions(const Sample& sample, uint64_t range) {
  double reads = 0;
  double repeats = 0;
  double mean = 0;  // Or a little less.
  for (const Epoch& epoch : sample.epochs) {
    std::set<uint32_t> seen;
    for (const uint32_t slot : epoch.slots) {
      mean += static_cast<double>(seen.size()) / static_cast<double>(range);
      repeats += seen.insert(slot).second ? 0 : 1;
      ++reads;
    }
  }
  if (mean == 0) return {};
  return judged("share of leaves repeated in excess", std::max(0.0, repeats - mean) / reads,
                [=](double share) { return boost::math::gamma_p(mean + share * reads, mean); });
}

}  // namespace otro::audit
