// The marking rules: from an assessment to points and their reasons (docs/assignments.md).
#pragma once
#include "class/assessment.h"
#include "class/gradebook.h"

void mark_from_assessment(Mark *mark, const Gradebook *gradebook, const AssignedExercise *assigned,
                          const Assessment *assessment);
