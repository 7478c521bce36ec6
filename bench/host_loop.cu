// A CPU reference for a 1024x1024 product, or for as many of its rows as the argument says.
#include <cstdio>
#include <cstdlib>

constexpr int N = 1024;

int main(int count, char **arguments)
{
    int rows = count > 1 ? atoi(arguments[1]) : N;
    float *a = new float[N * N], *b = new float[N * N], *c = new float[N * N];
    for (int i = 0; i < N * N; i++) a[i] = 1, b[i] = 2;
    for (int row = 0; row < rows; row++)
        for (int column = 0; column < N; column++) {
            float sum = 0;
            for (int k = 0; k < N; k++) sum += a[row * N + k] * b[k * N + column];
            c[row * N + column] = sum;
        }
    std::puts(c[0] == 2 * N ? "ok" : "wrong");
}
