#include "warpbook.h"
#include <cmath>

void drive(wb::Case &c)
{
    int cols = c.integer("cols"), rows = c.integer("rows");
    auto matrix = c.input<float2>("matrix", rows, cols).random(-1, 1);
    auto vector = c.input<float2>("vector", cols).random(-1, 1);
    auto result = c.output<float2>("result", rows);

    c.reference([&] {
        float mean = 0;
        for (int row = 0; row < rows; row++) {
            float2 sum = {0, 0};
            for (int col = 0; col < cols; col++) {
                float2 a = matrix(row, col), b = vector[col];
                sum.x += a.x * b.x - a.y * b.y;
                sum.y += a.x * b.y + a.y * b.x;
            }
            result[row] = sum;
            mean += std::hypot(sum.x, sum.y) / rows;
        }
        for (float2 &sum : result)
            sum = {sum.x / mean, sum.y / mean};
    });
    size_t shared = 3 * matrix.size() * sizeof(float2);
    c.attempt([&] { c.launch("normalised_product", {1, {cols, rows}, shared}, matrix, vector, result); });
}
