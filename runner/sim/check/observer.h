// The checker as an observer of the interpreter's events.
#pragma once
#include "sim/events/events.h"

extern const Observer RACE_CHECKER;
