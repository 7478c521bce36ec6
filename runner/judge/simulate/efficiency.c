#include "judge/simulate/efficiency.h"

bool efficiency_judge(Job *job, const BuiltProgram *simulated, Verdict *verdict, GError **error)
{
    (void)job, (void)simulated, (void)verdict, (void)error;
    return true;
}
