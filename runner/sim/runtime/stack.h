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

// Lets the hooks skip the checker while no access can race: see host/alone.h. Zeroing it is always safe.
typedef struct {
    bool is_on;
    unsigned slow_accesses;
    struct {
        uintptr_t address;
        size_t size;
        struct Allocation *allocation;
    } open[2][4]; // pinned or managed memory, for reads and for writes
    unsigned opened[2];
} Shortcuts;

// The running thread's share is swapped in at each switch.
typedef struct {
    int64_t steps_left; // in the slice
    uintptr_t trail;
    HostFrame *frames;
    unsigned depth;
    Shortcuts shortcuts;
    int64_t bytes_read_by_shortcut; // all by the user's code
    uint8_t always;                 // WATCH_ bits that hold for every page
    uint8_t watched[WATCH_PAGES];   // pages share entries, and bits are never cleared: it is only a filter
} HookState;

extern EXPORT HookState hot __asm__("warpbook_sim_hook_state");

static inline uint8_t watch_bits(uintptr_t address)
{
    return hot.watched[(address >> WATCH_PAGE_BITS) % WATCH_PAGES];
}

static inline void shortcuts_close(void)
{
    hot.shortcuts = (Shortcuts){0};
}

uint8_t watch_bits_in(uintptr_t address, size_t size);
void watch_pages(uintptr_t address, size_t size, uint8_t bits);

// The site of the call that returns to `caller`, made by the running thread or by another.
SiteId stack_site(uintptr_t caller);
SiteId stack_site_of(HostThread *thread, uintptr_t caller);

// Whose code the innermost caller outside the toolkit's and the system's headers is; OWNER_TOOLKIT if there
// is no such caller.
Owner site_author(SiteId site);

// The DWARF numbers of two registers.
#ifdef __aarch64__
enum { FRAME_POINTER_REGISTER = 29, STACK_POINTER_REGISTER = 31 };
#else
enum { FRAME_POINTER_REGISTER = 6, STACK_POINTER_REGISTER = 7 };
#endif

// A call of one of the program's functions, as it lies on the real stack.
typedef struct {
    uintptr_t return_address; // where in the function it has got to
    uintptr_t function;
    uintptr_t start, end; // of its bytes; the end is DWARF's canonical frame address
    uintptr_t frame_pointer;
} NativeFrame;

typedef struct {
    NativeFrame frames[48]; // innermost first
    size_t count;
} NativeStack;

// The calling thread's frames. It takes microseconds, so it is not for each access.
void stack_unwind(NativeStack *stack);
const NativeFrame *stack_frame_holding(const NativeStack *stack, uintptr_t address); // or NULL
