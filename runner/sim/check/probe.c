#include "sim/check/probe.h"

#include "finding/probe.h"
#include "sim/report/findings.h"

void probe_begin(const char *file, int first_line, int second_line)
{
    (void)file;
    report_set("probe",
               probe_to_json(&(Probe){.lines = {first_line, second_line}, .relation = PROBE_UNKNOWN}));
}
