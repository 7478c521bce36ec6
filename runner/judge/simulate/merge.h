#include "judge/verdict/merge.h" // TRANSITIONAL
