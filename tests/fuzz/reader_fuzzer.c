// The libFuzzer target; `run`, beside it, builds and runs it.
#include "exercise.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    exercise(bytes, size);
    return 0;
}
