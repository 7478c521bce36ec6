#include "sim/exec/order/fence_order.h"

enum { MOST_FENCES = 128 };

typedef struct {
    Moment moment;
    uint32_t block;
    FenceSet before; // itself too; closed under transitivity
} Fence;

static Fence fences[MOST_FENCES];
static unsigned count;
static FenceSet for_device; // these have one total order

static FenceSet only(unsigned index)
{
    return (FenceSet)1 << index;
}

bool fences_have_room(void)
{
    return count < MOST_FENCES;
}

void fences_forget(void)
{
    count = 0;
    for_device = 0;
}

FenceSet fences_before(CheckedWarp *warp, unsigned lane)
{
    FenceSet found = 0;
    for (unsigned i = count; i--;)
        if (!(found & only(i)) && moment_happens_before(fences[i].moment, warp, lane))
            found |= fences[i].before;
    return found;
}

FenceSet fences_and_earlier(FenceSet set)
{
    FenceSet closed = 0;
    for (unsigned i = count; set & ~closed && i--;)
        if (set & ~closed & only(i))
            closed |= fences[i].before;
    return closed;
}

FenceSet fence_add(CheckedWarp *warp, Moment moment, bool is_for_block)
{
    Fence fence = {moment, warp->block->first_actor, fences_before(warp, moment.lane) | only(count)};
    for (unsigned i = 0; i < count; i++) {
        bool other_is_for_block = !(for_device & only(i));
        if (fences[i].block != fence.block || fence.before & only(i) || !(is_for_block || other_is_for_block))
            continue;
        fence.before |= fences[i].before;
    }
    for_device |= is_for_block ? 0 : only(count);
    fences[count] = fence;
    return only(count++);
}

void fences_order(FenceSet earlier, FenceSet later)
{
    earlier = fences_and_earlier(fences_and_earlier(earlier) & for_device);
    FenceSet followers = 0;
    for (unsigned i = 0; earlier && later && i < count; i++)
        if (for_device & only(i) && fences[i].before & later)
            followers |= only(i);
    for (unsigned i = 0; followers && i < count; i++)
        if (fences[i].before & followers)
            fences[i].before |= earlier;
}
