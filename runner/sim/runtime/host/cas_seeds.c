#include "sim/runtime/host/cas_seeds.h"

#include "sim/check/check.h"

#include <string.h>

typedef struct {
    uintptr_t address;
    uint64_t value;
    SiteId site; // NO_SITE once it is settled
} RecentLoad;

// A few other loads may come between the seed and the swap, to compute the new value.
static __thread RecentLoad recent[4] __attribute__((tls_model("initial-exec")));
static __thread unsigned loads __attribute__((tls_model("initial-exec")));

void seeds_note_load(uintptr_t address, size_t size, SiteId site)
{
    RecentLoad *oldest = &recent[loads++ % COUNT_OF(recent)];
    if (oldest->site)
        check_note_load_use(oldest->site, LOAD_TRUSTED);
    *oldest = (RecentLoad){.address = address, .site = site};
    memcpy(&oldest->value, (const void *)address, size < sizeof oldest->value ? size : sizeof oldest->value);
}

void seeds_note_compare_and_swap(uintptr_t address, uint64_t expected)
{
    for (RecentLoad *load = recent; load < recent + COUNT_OF(recent); load++)
        if (load->site && load->address == address && load->value == expected) {
            check_note_load_use(load->site, LOAD_GUESS);
            load->site = NO_SITE;
        }
}
