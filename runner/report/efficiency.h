// The efficiency measures as text. Each function adds nothing if its data is absent.
#pragma once

#include "judge/verdict/verdict.h"
#include "report/text.h"

// Each source line that has a cost, with its measures beside it.
void report_efficiency(Text *text, const Verdict *verdict);

// Which lanes of a warp hit which banks or sectors.
void picture_warp_access(Text *text, const Finding *finding);
