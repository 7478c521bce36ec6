// What the instrumentation hooks touch on every call and access, and the sites that follow from it.
#pragma once
#include "sim/runtime/threads.h"

// Why accesses to a page need a closer look.
enum {
    WATCH_VISIBLE = 1,        // pinned or managed memory
    WATCH_DOWNLOAD_WRITE = 2, // pageable memory that a copy filled
    WATCH_DOWNLOAD_READ = 4,  // ... with undefined values
    WATCH_PAGEABLE = 8,       // pageable memory that a host function or an asynchronous copy touched
};

enum { WATCH_PAGE_BITS = 12, WATCH_PAGES = 1 << 20 };

// The running thread's share is swapped in at each switch.
typedef struct {
    int64_t steps_left; // in the slice
    uintptr_t trail;
    HostFrame *frames;
    unsigned depth;
    uint8_t always;               // WATCH_ bits that hold for every page
    uint8_t watched[WATCH_PAGES]; // pages share entries, and bits are never cleared: it is only a filter
} HookState;

extern HookState hot __attribute__((visibility("hidden")));

static inline uint8_t watch_bits(uintptr_t address)
{
    return hot.watched[(address >> WATCH_PAGE_BITS) % WATCH_PAGES];
}

uint8_t watch_bits_in(uintptr_t address, size_t size);
void watch_pages(uintptr_t address, size_t size, uint8_t bits);

// The site of the call that returns to `caller`, made by the running thread or by another.
SiteId stack_site(uintptr_t caller);
SiteId stack_site_of(HostThread *thread, uintptr_t caller);

// Whether the innermost caller outside the toolkit's and the system's headers is the user's.
bool site_is_users_own(SiteId site);

void host_lines_start(void);
void host_lines_skip(void);
bool address_is_in_program(uintptr_t address);
