#pragma once
#include "sim/base/support.h"
