#include "judge/build/future.h"
#include "judge/subject/built_program.h" // TRANSITIONAL
#define Program BuiltProgram
