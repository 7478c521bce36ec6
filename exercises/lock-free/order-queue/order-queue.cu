struct Order {
    int price, quantity;
};

// `tail` and `spare` start at zero. `spare` has a word for each slot, and is
// yours to use.
struct Queue {
    Order *slots;
    int *tail, *spare;

    __device__ void push(Order order)
    {
        int slot = atomicAdd(tail, 1);
        slots[slot] = order;
        __threadfence();
    }

    __device__ Order wait_for(int slot)
    {
        while (atomicAdd(tail, 0) <= slot) {
        }
        __threadfence();
        return slots[slot];
    }
};

// A cooperative launch of blocks of one thread. Block 0 is the cashier, and
// each other block sends it one order. Change only the queue.
__global__ void checkout(const Order *orders, Order *slots, int *tail,
                         int *spare, int *bill)
{
    Queue queue = {slots, tail, spare};
    if (blockIdx.x > 0) {
        queue.push(orders[blockIdx.x - 1]);
        return;
    }

    int sum = 0;
    for (int slot = 0; slot < gridDim.x - 1; slot++) {
        Order order = queue.wait_for(slot);
        sum += order.price * order.quantity;
    }
    *bill = sum;
}
