// The libFuzzer target; `run`, beside it, builds and runs it.
#include "exercise.h"

#include "sim/report/findings.h"

// The simulator calls this when memory runs out.
void stop_over_budget(SiteId site, const char *budget, const char *format, ...)
{
    (void)site;
    (void)budget;
    (void)format;
    abort();
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    exercise(bytes, size);
    return 0;
}
