// Prints all that the order of its warps, stale reads, streams and host threads has decided.
#include <cstdio>
#include <mutex>
#include <string>
#include <thread>

__device__ unsigned next, tickets[1024], flags[2];

__global__ void take_tickets(unsigned own)
{
    atomicAdd(&flags[own], 1);
    unsigned seen = *(volatile unsigned *)&flags[1 - own];
    tickets[atomicAdd(&next, 1)] = seen << 16 | own << 12 | blockIdx.x << 8 | threadIdx.x;
}

int main()
{
    std::mutex lock;
    std::string turns;
    auto work = [&](unsigned own) {
        for (int round = 0; round < 2; round++) {
            take_tickets<<<3, 64, 0, cudaStreamPerThread>>>(own);
            std::lock_guard<std::mutex> held(lock);
            turns += char('a' + own);
        }
        cudaStreamSynchronize(cudaStreamPerThread);
    };
    std::thread first(work, 0), second(work, 1);
    first.join();
    second.join();
    unsigned copy[1024];
    cudaMemcpyFromSymbol(copy, tickets, sizeof copy);
    std::puts(turns.c_str());
    for (unsigned ticket : copy)
        std::printf("%x ", ticket);
}
