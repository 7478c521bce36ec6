// Series in plain double arithmetic. The host's own functions would differ from one C library to the next.
#include "sim/alu/alu_parts.h"

#include <math.h>

// exp(x) - 1, for |x| < 1.
static double exponential_tail(double x)
{
    double sum = 0;
    for (int n = 14; n > 0; n--)
        sum = x / n * (1 + sum);
    return sum;
}

static double power_of_two(double x)
{
    if (fabs(x) > 1000)
        return x > 0 ? INFINITY : 0;
    double whole = floor(x + 0.5);
    return ldexp(1 + exponential_tail((x - whole) * M_LN2), (int)whole);
}

static double logarithm(double x)
{
    if (x <= 0 || isinf(x))
        return x == 0 ? -INFINITY : x < 0 ? NAN : x;
    int exponent;
    double fraction = frexp(x, &exponent);
    if (fraction < M_SQRT1_2) {
        fraction *= 2;
        exponent--;
    }
    double ratio = (fraction - 1) / (fraction + 1), sum = 0;
    for (int n = 15; n > 0; n -= 2)
        sum = sum * ratio * ratio + 1.0 / n;
    return exponent + 2 * ratio * sum * M_LOG2E;
}

static double sine_of_turns(double turns)
{
    if (fabs(turns) > 0.5)
        turns -= floor(turns + 0.5);
    if (fabs(turns) > 0.25)
        turns = copysign(0.5, turns) - turns;
    double x = turns * 2 * M_PI, sum = 1;
    for (int n = 16; n > 0; n -= 2)
        sum = 1 - sum * x * x / (n * (n + 1));
    return x * sum;
}

static double hyperbolic_tangent(double x)
{
    if (fabs(x) > 20)
        return copysign(1, x);
    double tail = fabs(x) < 0.25 ? exponential_tail(2 * x) : power_of_two(2 * x * M_LOG2E) - 1;
    return tail / (tail + 2);
}

double alu_transcendental(AluOperation operation, double x)
{
    if (isnan(x))
        return x;
    switch (operation) {
    case ALU_SINE:
        return sine_of_turns(x / (2 * M_PI));
    case ALU_COSINE:
        return sine_of_turns(0.25 - fmod(fabs(x) / (2 * M_PI), 1));
    case ALU_LOG2:
        return logarithm(x);
    case ALU_EXP2:
        return power_of_two(x);
    default:
        return hyperbolic_tangent(x);
    }
}
