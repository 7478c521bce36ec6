#include "report/efficiency.h"

void report_efficiency(Text *text, const Verdict *verdict)
{
    (void)text, (void)verdict;
}

void picture_warp_access(Text *text, const Finding *finding)
{
    (void)text, (void)finding;
}
