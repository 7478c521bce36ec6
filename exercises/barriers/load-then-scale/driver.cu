#include "warpbook.h"

void drive(wb::Case &c)
{
    int dim = c.integer("dim");
    wb::Extent block(c.integer("width"), c.integer("height"));
    auto matrix = c.inout<int>("matrix", dim, dim).random(1, 99);
    if (c.integer("counting", 0))
        for (int i = 0; i < dim * dim; i++)
            matrix[i] = i;

    c.reference([&] {
        for (int &cell : matrix)
            cell *= -2;
    });
    c.attempt([&] { c.launch("scale_matrix", {1, block, 4096}, matrix, dim); });
}
