// A verdict in the formats that editors and code review tools read.
#pragma once
#include "judge/base/support.h"
#include "judge/verdict/verdict.h"

// Lines such as "FILE:LINE:COLUMN: error: MESSAGE [KIND]", as compilers print them. They may hold control
// characters.
Words *verdict_to_compiler_lines(const Verdict *verdict);

// A SARIF 2.1.0 log.
json_t *verdict_to_sarif(const Verdict *verdict);
