#include "judge/verdict/verdict.h" // TRANSITIONAL
