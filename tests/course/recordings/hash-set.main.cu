#include "hash-set.cu"
#include "support.h"
#include <csignal>
#include <unistd.h>

int main()
{
    int *keys = upload<int>({42, 42, 42}), *outcomes = upload<int>({0, 0, 0}), *zero;
    Bucket *table = upload(std::vector<Bucket>(2));
    cudaMallocHost(&zero, sizeof(int));
    *zero = 0;
    cudaStream_t work, rescue;
    cudaStreamCreateWithFlags(&work, cudaStreamNonBlocking);
    cudaStreamCreateWithFlags(&rescue, cudaStreamNonBlocking);

    insert_all<<<3, 1, 0, work>>>(keys, table, 2, outcomes);
    cudaStreamQuery(work);
    sleep(1);
    raise(SIGINT); // what Ctrl-C sends; cuda-gdb stops here

    // Opening the lock lets the kernel end, so that the GPU is not left spinning.
    cudaMemcpyAsync(&table->mutex, zero, sizeof(int), cudaMemcpyDefault, rescue);
    cudaDeviceSynchronize();
}
