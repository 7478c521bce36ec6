#include "judge/subject/lab_project.h"

LabProject *lab_project_new(Judge *judge, const Attempt *attempt)
{
    (void)judge, (void)attempt;
    return NULL;
}

void lab_project_free(LabProject *lab)
{
    (void)lab;
}

bool lab_project_prepare(LabProject *lab, size_t index, Attempt *attempt, GError **error)
{
    (void)lab, (void)index, (void)attempt, (void)error;
    return true;
}

void lab_project_finish(LabProject *lab, const Exercise *exercise, Verdict *verdict)
{
    (void)lab, (void)exercise, (void)verdict;
}
