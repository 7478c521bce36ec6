#include "warpbook.h"
#include <cmath>
#include <vector>

static void step(wb::Buffer<float2> matrix, wb::Buffer<float2> vector, int rows, int cols)
{
    std::vector<double2> sums(rows);
    double mean = 0;
    for (int row = 0; row < rows; row++) {
        for (int col = 0; col < cols; col++) {
            float2 a = matrix(row, col), b = vector[col];
            sums[row].x += a.x * b.x - a.y * b.y;
            sums[row].y += a.x * b.y + a.y * b.x;
        }
        mean += std::hypot(sums[row].x, sums[row].y) / rows;
    }
    for (int col = 0; col < cols; col++)
        vector[col] = {float(sums[col].x / mean), float(sums[col].y / mean)};
}

void drive(wb::Case &c)
{
    int cols = c.integer("cols"), rows = c.integer("rows"), rounds = c.integer("rounds");
    auto matrix = c.input<float2>("matrix", rows, cols).random(-1, 1);
    auto vector = c.inout<float2>("vector", cols).random(-1, 1);

    c.reference([&] {
        for (int round = 0; round < rounds; round++)
            step(matrix, vector, rows, cols);
    });
    size_t shared = 3 * matrix.size() * sizeof(float2);
    c.attempt([&] { c.launch("iterate", {1, {cols, rows}, shared}, matrix, vector, rounds); });
}
