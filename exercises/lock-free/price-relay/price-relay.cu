#include <cuda/atomic>

using Word = cuda::atomic_ref<int, cuda::thread_scope_device>;
enum Role { MANAGER, CLERK, TILL };

// A cooperative launch of three blocks of one thread. *price starts at 100 or
// more, and the discount takes it below 100. *sign starts at 0. The till must
// wait for the sign, and then charge the new price.
__global__ void shop(int discount, int *price, int *sign, int *charged)
{
    if (blockIdx.x == MANAGER) {
        Word(*price).fetch_sub(discount, cuda::memory_order_relaxed);
    } else if (blockIdx.x == CLERK) {
        while (Word(*price).load(cuda::memory_order_relaxed) >= 100) {
        }
        Word(*sign).store(1, cuda::memory_order_relaxed);
    } else {
        while (Word(*sign).load(cuda::memory_order_relaxed) == 0) {
        }
        *charged = Word(*price).load(cuda::memory_order_relaxed);
    }
}
