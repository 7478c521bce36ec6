#include <cuda/atomic>

using Word = cuda::atomic_ref<int, cuda::thread_scope_device>;
enum Role { MANAGER, CLERK, TILL };

// A cooperative launch of three blocks of one thread. *price starts at 100 and
// *sign at 0. The till may wait only for the sign, and must then charge the new
// price, which it learns from *price.
__global__ void shop(int new_price, int *price, int *sign, int *charged)
{
    if (blockIdx.x == MANAGER) {
        Word(*price).store(new_price, cuda::memory_order_relaxed);
    } else if (blockIdx.x == CLERK) {
        while (Word(*price).load(cuda::memory_order_relaxed) == 100) {
        }
        Word(*sign).store(1, cuda::memory_order_release);
    } else {
        while (Word(*sign).load(cuda::memory_order_acquire) == 0) {
        }
        *charged = Word(*price).load(cuda::memory_order_relaxed);
    }
}
