#include "expected-counts.cu"
#include "support.h"

int main(int, char **argv)
{
    int rows = atoi(argv[1]), cols = atoi(argv[2]), wrong = 0;
    int *table = upload(std::vector<int>(rows * cols, 1)), *out = upload(std::vector<int>(rows * cols));
    expected_counts(table, rows, cols, out);
    if (cudaGetLastError() != cudaSuccess)
        return 1;
    for (int i = 0; i < rows * cols; i++)
        wrong += download(out + i) != rows * cols;
    printf("%d of %d cells are wrong\n", wrong, rows * cols);
}
