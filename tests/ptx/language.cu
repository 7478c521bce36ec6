// Each function runs on the host and on the device, which must agree: C++ as nvcc lowers it at -G.
#include <cstdint>
#include <cstdio>
#include <cstring>

#define BOTH __host__ __device__

struct Mixed {
    char tag;
    short small;
    float real;
    double wide[2];
    signed char last;
};
struct __attribute__((packed)) Packed {
    char tag;
    long long straddling;
    int after;
};
struct Empty {};
struct Large {
    int cells[40];
};

BOTH Mixed turn(Mixed m, Empty, signed char by, bool twice)
{
    m.wide[by & 1] += m.small * (twice ? 2 : 1);
    m.last = (signed char)(m.last - by);
    m.real = -m.real;
    return m;
}
BOTH Packed bump(Packed p) { return {char(p.tag + 1), p.straddling * 3, p.after - 1}; }
BOTH int sum_through(const int *cells, int count) { return count ? *cells + sum_through(cells + 1, count - 1) : 0; }
BOTH int pick(Large large, int index) { return large.cells[index % 40] + sum_through(large.cells, 5); }
BOTH long long structures(int x)
{
    Mixed m = turn({'a', short(-x), 1.5f, {2, 3}, -5}, {}, (signed char)(x - 40), x & 2);
    Packed p = bump({'p', -0x123456789ll * x, x});
    Large large;
    for (int i = 0; i < 40; i++) large.cells[i] = i * x;
    float4 v = make_float4(x, 2, 3, 4), w = v;
    w.z += v.x;
    return m.tag + m.small + int(m.real * 2 + m.wide[0] * 5 + m.wide[1]) + m.last + p.tag + p.straddling + p.after +
           pick(large, x) + int(w.z);
}

struct Shape {
    BOTH virtual int area() const = 0;
    BOTH virtual ~Shape() {}
};
struct Named {
    int id = 7;
    BOTH virtual int name() const { return id; }
};
struct Square : Shape, Named {
    int side;
    BOTH Square(int side) : side(side) {}
    BOTH int area() const override { return side * side; }
    BOTH int name() const override { return id + side; }
};
struct Line : Shape {
    BOTH int area() const override { return 0; }
};
BOTH int twice(int x) { return 2 * x; }
BOTH int negative(int x) { return -x; }
BOTH long long indirect(int x)
{
    Square square(x);
    Line line;
    const Shape *shape = x % 3 ? (Shape *)&square : &line;
    const Named *named = &square;
    int (*functions[])(int) = {twice, negative};
    int (Shape::*member)() const = &Shape::area;
    auto add = [&](int y) { return x + y; };
    return shape->area() + named->name() + functions[x & 1](x) + (shape->*member)() + add(3);
}

BOTH int fibonacci(int n) { return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2); }
BOTH long long control(int x)
{
    int a = 1, b = x, total = 0;
    for (int i = 0; i < x % 9; i++) {
        int earlier = a;
        a = b;
        b = earlier;
        if (i == 2) continue;
        if (a > 50 && i > 4) break;
        total += a * i;
    }
    switch (x % 11) {
    case 0: total += 3;
    case 1: total *= 5; break;
    case 2: total -= 9; break;
    case 3: return -1;
    case 4: case 5: case 6: total ^= 77; break;
    case 7: goto done;
    default: total++;
    }
    total += fibonacci(x % 8);
done:
    return total - b;
}

BOTH void exchange(int &a, int &b)
{
    int earlier = a;
    a = b;
    b = earlier;
}
BOTH long long locals(int x)
{
    int before = 1, cells[4] = {x, 2, 3, 4}, after = 5, *end = cells + 4, *chosen = x & 1 ? &before : &after;
    union { float real; uint32_t word; uint8_t bytes[4]; } pun;
    struct { unsigned low : 3; int high : 9; } fields = {};
    pun.real = x;
    pun.bytes[0] = 9;
    fields.low = x;
    fields.high = -x;
    *chosen += 10;
    int **through = &chosen;
    **through *= 3;
    exchange(before, cells[1]);
    char text[8];
    memcpy(text, "warpbook", 8);
    memset(text + 2, x, 3);
    return before + after * 7 + end[-1 - x % 4] + pun.word + fields.low + fields.high + text[x % 8];
}

BOTH long long numbers(int x)
{
    __int128 wide = (__int128)0x123456789abcdefll * (x - 20) * 1000003;
    unsigned char small = x * 37;
    return (long long)(wide / 977 % 1000000007) + (long long)(wide >> 70) + small / 3 + (x - 30) % 7 +
           (long long)((x - 9) * 0.37) + unsigned(x * 2.5f) + (1ull << x % 64) % 1009;
}

__device__ int table[] = {3, 1, 4, 1, 5};
__device__ int *into_table = table + 2;
__device__ int (*chosen_function)(int) = negative;
__constant__ Mixed constant_mixed = {'c', -2, 0.5f, {8, 9}, -3};
struct __attribute__((packed)) Odd {
    char tag;
    int *pointer;
};
__device__ Odd odd = {1, table + 4};
__device__ const char *words[] = {"warp", "lane"};

__device__ long long device_only(int x, const int *in_parameter)
{
    __shared__ int cell;
    int local = 0, scoped;
    // The inner r and the second AGAIN hide the outer ones.
    asm("{ .reg .b32 r; mov.b32 r, %1; { .reg .b32 r; mov.b32 r, 1 << 4; AGAIN: sub.s32 r, r, 1; .reg .pred p;"
        " setp.gt.s32 p, r, 3; @p bra AGAIN; mov.b32 %0, r; } { bra AGAIN; mov.b32 r, 0; AGAIN: } add.s32 %0, %0, r; }"
        : "=r"(scoped)
        : "r"(x));
    bool spaces = __isShared(&cell) && !__isGlobal(&cell) && __isLocal(&local) && __isGlobal(table) &&
                  __isConstant(&constant_mixed) && !__isConstant(table);
    return scoped + *into_table + chosen_function(x) + constant_mixed.last + *odd.pointer + words[x & 1][1] + spaces +
           __ldg(table + 2) + *in_parameter;
}

enum { THREADS = 70, KINDS = 6 };

__global__ void run(long long *out, char step, const __grid_constant__ Large large)
{
    int x = threadIdx.x * step;
    long long results[KINDS] = {structures(x), indirect(x), control(x), locals(x), numbers(x),
                                device_only(x, &large.cells[x % 40])};
    for (int kind = 0; kind < KINDS; kind++) out[x * KINDS + kind] = results[kind];
}

int main()
{
    static long long got[THREADS][KINDS];
    long long *out;
    Large large;
    for (int i = 0; i < 40; i++) large.cells[i] = 100 * i;
    cudaMalloc(&out, sizeof got);
    run<<<1, THREADS>>>(out, 1, large);
    cudaMemcpy(got, out, sizeof got, cudaMemcpyDeviceToHost);
    int agreed = 0;
    for (int x = 0; x < THREADS; x++) {
        long long want[KINDS] = {structures(x), indirect(x), control(x), locals(x), numbers(x),
                                 3 + x + 4 - x - 3 + 5 + 'a' + 1 + 4 + 100 * (x % 40)};
        for (int kind = 0; kind < KINDS; kind++) {
            agreed += got[x][kind] == want[kind];
            if (got[x][kind] != want[kind]) printf("kind %d of %d: %lld, not %lld\n", kind, x, got[x][kind], want[kind]);
        }
    }
    printf("%d agree\n", agreed);
}
