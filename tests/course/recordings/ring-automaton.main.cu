#include "ring-automaton.cu"
#include "support.h"

int main()
{
    constexpr int RINGS = 100;
    std::vector<int> rings(RINGS * CELLS);
    for (int ring = 0; ring < RINGS; ring++)
        rings[ring * CELLS + 8] = 1;
    int *alive = upload(std::vector<int>(CELLS));
    evolve<<<RINGS, CELLS>>>(upload(rings), 1, alive);
    printf("alive[9] is %d, and should be %d\n", download(alive + 9), RINGS);
}
