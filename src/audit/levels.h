// Each level fills in its result. One that this machine cannot run throws Unavailable, and any
// Error makes it inconclusive.
#pragma once

#include "audit/common/context.h"

namespace otro::audit {

void audit_table(const Context& context, LevelResult& result);
void audit_process(const Context& context, LevelResult& result);
void audit_taint(const Context& context, LevelResult& result);
void audit_native(const Context& context, LevelResult& result);
void audit_static(const Context& context, LevelResult& result);
// The process or native level, on another program.
void audit_command(const Context& context, LevelResult& result);

// These throw for bad usage, before any level runs.
void require_sound_command(const std::string& command);
void require_sound_library(const std::string& path);

constexpr const char* kMissedKnownLeak = "it missed the known leak that it tests itself with";

}  // namespace otro::audit
