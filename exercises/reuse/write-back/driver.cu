#include "warpbook.h"

void drive(wb::Case &c)
{
    int cols = c.integer("cols"), rows = c.integer("rows");
    auto matrix = c.input<float2>("matrix", rows, cols).random(-1, 1);
    auto vector = c.input<float2>("vector", cols).random(-1, 1);
    auto result = c.output<float2>("result", rows);

    c.reference([&] {
        for (int row = 0; row < rows; row++) {
            double real = 0, imaginary = 0;
            for (int col = 0; col < cols; col++) {
                float2 a = matrix(row, col), b = vector[col];
                real += a.x * b.x - a.y * b.y;
                imaginary += a.x * b.y + a.y * b.x;
            }
            result[row] = {float(real), float(imaginary)};
        }
    });
    size_t shared = 3 * matrix.size() * sizeof(float2);
    c.attempt([&] { c.launch("multiply", {1, {cols, rows}, shared}, matrix, vector, result); });
}
