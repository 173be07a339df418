// Each test takes slots below `range`. Its p-value holds for independent uniform draws, and errs
// on the high side for draws without replacement.
#pragma once

#include <functional>

#include "audit/table/sample.h"

namespace otro::audit {

struct Test {
  std::string measure;
  double effect = 0;  // From 0 to 1.
  double p = 1;
  // The smallest effect whose p-value is below the one given. Over 1 if there is none, and empty
  // if the test does not apply.
  std::function<double(double)> least_found = {};
};

using Slots = std::span<const uint32_t>;

// Chi-squared, on the high part of a slot and on the low part.
Test test_uniformity(Slots slots, uint64_t range);
// Kolmogorov-Smirnov.
Test test_distance(Slots a, Slots b);
// Naive Bayes on slots and steps: it learns from the first halves and guesses on the rest.
Test test_distinguisher(Slots a, Slots b, uint64_t range);
// The most positions at which two epochs read the same slot, of one instance or of two.
Test test_correlation(const Sample& a, const Sample& b, bool same_instance, uint64_t range);
// For Path ORAM, whose leaves repeat, but only by chance.
Test test_collisions(const Sample& sample, uint64_t range);

}  // namespace otro::audit
