#include "warpbook.h"
#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <vector>

constexpr int COLS = 30, ROWS = 34, BATCH = 25;

void run_trial(unsigned seed, float2 *matrix, float2 *result);

static int lines, batch_id;

void log_progress(const char *, int)
{
    if (++lines % BATCH == 0)
        batch_id = rand();
}

// A right answer may use any generator, so the matrix is graded by its properties.
struct Trial {
    std::vector<float2> matrix;
    int wrong_sums = 0;

    Trial(unsigned seed, float2 *cells, float2 *result)
    {
        run_trial(seed, cells, result);
        matrix.assign(cells, cells + ROWS * COLS);
        for (int row = 0; row < ROWS; row++) {
            double x = 0, y = 0;
            for (int col = 0; col < COLS; col++) {
                x += cells[row * COLS + col].x;
                y += cells[row * COLS + col].y;
            }
            wrong_sums += !(std::hypot(result[row].x - x, result[row].y - y) < 1e-3);
        }
        warpbook_sim_output(result, ROWS * sizeof(float2), "result");
    }

    int cells_unlike(const Trial &other) const
    {
        int count = 0;
        for (int i = 0; i < ROWS * COLS; i++)
            count += matrix[i].x != other.matrix[i].x || matrix[i].y != other.matrix[i].y;
        return count;
    }

    bool varied() const
    {
        std::vector<bool> taken(32 * 32);
        for (float2 cell : matrix)
            if (cell.x >= 0 && cell.x < 1 && cell.y >= 0 && cell.y < 1)
                taken[int(cell.x * 32) * 32 + int(cell.y * 32)] = true;
        return std::count(taken.begin(), taken.end(), true) > 2 * COLS;
    }
};

void drive(wb::Case &c)
{
    unsigned seed = c.random(1, 1 << 20), other_seed = seed + c.random(1000, 1 << 20);
    auto matrix = c.input<float2>("matrix", ROWS, COLS).in(wb::pinned);
    auto result = c.input<float2>("result", ROWS).in(wb::pinned);
    auto grade = [&](int changed, int wrong_sums, int follows_seed, int varied) {
        c.result("the number of matrix cells that differ between two calls with one seed", changed);
        c.result("the number of sums that do not fit their own matrix", wrong_sums);
        c.result("whether another seed gives another matrix", follows_seed);
        c.result("whether the matrix is spread between 0 and 1", varied);
    };

    c.reference([&] { grade(0, 0, 1, 1); });
    c.attempt([&] {
        int earlier = lines = c.integer("lines_logged_before");
        Trial first(seed, matrix.get(), result.get());
        Trial other(other_seed, matrix.get(), result.get());
        Trial again(seed, matrix.get(), result.get());
        warpbook_sim_measure("lines_per_trial", (lines - earlier) / 3);
        grade(first.cells_unlike(again), first.wrong_sums + other.wrong_sums + again.wrong_sums,
              first.cells_unlike(other) > ROWS * COLS / 2, first.varied());
    });
}
