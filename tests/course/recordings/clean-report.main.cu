#include "clean-report.cu"
#include "support.h"

int main()
{
    int *line = upload(std::vector<int>(200, 1)), *backup = upload(std::vector<int>(200));
    int *lit = upload<int>({0});
    cudaStream_t stream;
    cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking);
    printf("%d pixels are lit (should be 198)\n", erode_line(line, 200, backup, lit, stream));
}
