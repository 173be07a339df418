// Tests of the claim that an ORAM's slots are random, whatever is asked of it.
#pragma once

#include "audit/table/sample.h"

namespace otro::audit {

// The chance that a sound engine fails any test on the traces of one direction.
constexpr double kFalseAlarmRate = 1e-5;

// Adds findings, and notes on the smallest effects that would have been found.
void test_randomness(const std::vector<OramTrace>& traces, const TraceHeader& header,
                     LevelResult& result);

}  // namespace otro::audit
