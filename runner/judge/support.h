#include "judge/base/support.h" // TRANSITIONAL
