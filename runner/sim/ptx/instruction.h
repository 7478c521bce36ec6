#pragma once
#include "sim/base/instruction.h"
