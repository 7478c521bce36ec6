#include "sim/runtime/measures.h"

#include "sim/report/findings.h"
#include "sim/runtime/allocations.h"
#include "sim/runtime/overlap.h"

// What one thread did at one site. Whose code that is gets looked up only at the end.
typedef struct {
    SiteId site;
    const HostThread *thread;
    int64_t waits, device_waits, bytes_read;
} SiteCounts;

HostCode host_code;

static Table counts_by_site;

static SiteCounts *counts_at(SiteId site, const HostThread *thread)
{
    static SiteCounts *recent;
    if (recent && recent->site == site && recent->thread == thread)
        return recent;
    void **slot = table_slot(&counts_by_site, site, (uintptr_t)thread);
    if (!*slot)
        *slot = sim_zeroed(sizeof(SiteCounts));
    recent = *slot;
    recent->site = site;
    recent->thread = thread;
    return recent;
}

void measures_note_wait(SiteId site, bool is_device_wide)
{
    SiteCounts *counts = counts_at(site, running);
    ++*(is_device_wide ? &counts->device_waits : &counts->waits);
}

void measures_note_host_read(Allocation *allocation, size_t size, SiteId site)
{
    counts_at(site, running)->bytes_read += (int64_t)size;
    overlap_note_needed(allocation);
}

// A loop that polls memory while the device has work holds the host as a call would. It counts once.
void measures_note_flag_load(uintptr_t address, SiteId site)
{
    static Table loads;
    void **count = tasks_pending() ? table_slot(&loads, address, site) : NULL;
    if (count && (*count = (void *)((uintptr_t)*count + 1)) == (void *)2)
        measures_note_wait(site, false);
}

void measures_note_download(const Task *copy, size_t size)
{
    counts_at(copy->work.site, copy->issuer)->bytes_read += (int64_t)size;
}

// A thread can run nothing but library code, as in std::thread(cudaDeviceSynchronize). Then it acts for
// whoever started it.
static bool is_users(SiteId site, const HostThread *thread)
{
    if (host_code != HOST_CODE_MIXED)
        return host_code == HOST_CODE_USERS;
    for (; site_author(site) == OWNER_TOOLKIT && thread && thread->started_by;
         thread = thread->started_by->issuer)
        site = thread->started_by->work.site;
    return site_author(site) == OWNER_USER;
}

static int64_t count_unfreed(void)
{
    int64_t count = 0;
    Allocation *allocation = NULL;
    for (size_t i = 0; (allocation = allocation_at(i)); i++)
        count += allocation->kind != MEMORY_PINNED && !allocation_state(allocation)->is_freed_by_program &&
                 is_users(allocation->allocated_at, NULL);
    return count;
}

void measures_finish(void)
{
    SiteCounts total = {.bytes_read = hot.bytes_read_by_shortcut};
    for (size_t i = 0; i < counts_by_site.room; i++) {
        const SiteCounts *counts = counts_by_site.slots[i].value;
        if (!counts || !is_users(counts->site, counts->thread))
            continue;
        total.waits += counts->waits;
        total.device_waits += counts->device_waits;
        total.bytes_read += counts->bytes_read;
    }
    measure_add("device_waits", total.device_waits);
    measure_add("host_waits", total.waits);
    measure_add("words_read_by_host", (total.bytes_read + 3) / 4);
    overlap_add_measures();
    measure_add("unfreed_allocations", count_unfreed());
    measure_add("host_made_outputs", 0);
}
