#include "sparse-dot.cu"
#include "support.h"

int main()
{
    Entry *a = upload<Entry>({{10, 2}, {20, 3}}), *b = upload<Entry>({{10, 5}, {30, 7}});
    int *dot = upload<int>({0});
    for (int call = 1; call <= 3; call++) {
        sparse_dot(a, b, 2, dot);
        printf("call %d: %d (should be 10)\n", call, download(dot));
    }
}
