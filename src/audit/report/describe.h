// Fills in what a report says was audited.
#pragma once

#include "audit/audit.h"
#include "audit/table/trace_file.h"

namespace otro::audit {

void describe_run(const Context& context, Report& report);
void describe_traces(const AuditOptions& options, const TraceHeader& header, Report& report);

}  // namespace otro::audit
