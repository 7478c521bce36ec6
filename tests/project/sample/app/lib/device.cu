#include "bump.h"

__device__ void count(int *total)
{
    bump(total);
}
