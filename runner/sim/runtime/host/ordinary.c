#include "sim/runtime/host/ordinary.h"

#include "sim/report/findings.h"
#include "sim/runtime/explain/task_races.h"
#include "sim/runtime/stack.h"

#include <dlfcn.h>
#include <stdlib.h>

enum { WORD = 8, PAGE = 1 << WATCH_PAGE_BITS, OSTREAM_BYTES = 272 };

// The latest access of one kind by one agent to some bytes of a word.
typedef struct Touch {
    struct Touch *next;
    Agent *agent;
    uint32_t time;
    SiteId site;
    uint8_t bytes;
    bool writes;
} Touch;

typedef struct {
    Touch *words[PAGE / WORD];
} Page;

static Table pages;

static uint8_t byte_mask(uintptr_t word, uintptr_t first, uintptr_t end)
{
    unsigned low = first > word ? (unsigned)(first - word) : 0;
    unsigned high = end < word + WORD ? (unsigned)(end - word) : WORD;
    return (uint8_t)((1U << high) - (1U << low));
}

// The standard streams may be used from any thread, though inline code sets their fields without a lock.
static bool is_standard_stream(uintptr_t address)
{
    static const char *const symbols[] = {"_ZSt4cout", "_ZSt4cerr", "_ZSt4clog"};
    static uintptr_t streams[COUNT_OF(symbols)];
    static bool found;
    for (size_t i = 0; !found && i < COUNT_OF(symbols); i++)
        streams[i] = (uintptr_t)dlsym(RTLD_DEFAULT, symbols[i]);
    found = true;
    for (size_t i = 0; i < COUNT_OF(symbols); i++)
        if (address - streams[i] < OSTREAM_BYTES)
            return true;
    return false;
}

static Touch **touches_of(uintptr_t word, bool create)
{
    Page *page = table_get(&pages, word / PAGE, 0);
    if (!page && create) {
        page = sim_zeroed(sizeof *page);
        *table_slot(&pages, word / PAGE, 0) = page;
        watch_pages(word, WORD, WATCH_CALLBACK);
    }
    return page ? &page->words[word % PAGE / WORD] : NULL;
}

static Party party_of(const Touch *touch)
{
    return (Party){.agent = touch->agent, .time = touch->time, .site = touch->site, .writes = touch->writes};
}

static void check_word(const Touch *touches, Touch *now, uintptr_t caller)
{
    for (const Touch *old = touches; old; old = old->next) {
        if (!(old->bytes & now->bytes) || !(old->writes || now->writes) || old->agent == now->agent ||
            clock_covers(now->agent->seen, old->agent, old->time))
            continue;
        if (!now->site)
            now->site = stack_site(caller);
        task_race_report(&(Race){.earlier = party_of(old), .later = party_of(now)});
    }
}

static void record(Touch **touches, const Touch *now)
{
    Touch *touch = *touches;
    while (touch &&
           (touch->agent != now->agent || touch->bytes != now->bytes || touch->writes != now->writes))
        touch = touch->next;
    if (!touch) {
        touch = sim_zeroed(sizeof *touch);
        touch->next = *touches;
        *touches = touch;
    }
    Touch *next = touch->next;
    *touch = *now;
    touch->next = next;
}

static void visit(Touch now, uintptr_t address, size_t size, bool records, uintptr_t caller)
{
    for (uintptr_t word = address & ~(uintptr_t)(WORD - 1); word < address + size; word += WORD) {
        Touch **touches = touches_of(word, records);
        if (!touches) {
            word |= PAGE - WORD;
            continue;
        }
        now.bytes = byte_mask(word, address, address + size);
        check_word(*touches, &now, caller);
        if (records)
            record(touches, &now);
    }
}

// Of a thread that waits in a CUDA call, we know where the stack ends.
static bool is_in_dead_frame(uintptr_t address)
{
    enum { NEAR_BYTES = 1 << 16 };
    for (size_t i = 0; i < live_threads.count; i++) {
        const HostThread *thread = live_threads.items[i];
        if (thread->wait && thread->wait->caller == thread->call.caller && address >= thread->stack_low &&
            thread->call.stack_end - 1 - address < NEAR_BYTES)
            return true;
    }
    return false;
}

static void report_dead_frame(SiteId site, bool writes)
{
    SiteId queued = running->callback->work.site;
    Finding *finding = finding_open("host-race", SEVERITY_ERROR, queued, site);
    if (!finding)
        return;
    const char *verb = writes ? "writes" : "reads";
    finding_say(finding, "message", "A host function %s a local variable of a function that has returned.",
                verb);
    finding_say(finding, "cause",
                "Queueing a host function does not wait for it, so its data must outlive the call.");
    finding_label(finding, site, "%s it here", verb);
    finding_label(finding, queued, "queued here");
}

void ordinary_access(uintptr_t address, size_t size, bool writes, uintptr_t caller)
{
    bool records = running->callback != NULL;
    if ((records && address >= running->stack_low && address < running->stack_high) ||
        is_standard_stream(address))
        return;
    Touch now = {.agent = running->agent, .time = running->agent->time, .writes = writes};
    if (records)
        now.site = stack_site(caller);
    if (records && is_in_dead_frame(address)) {
        report_dead_frame(now.site, writes);
        report_and_stop();
    }
    visit(now, address, size, records, caller);
}

void ordinary_task_access(const Task *task, uintptr_t address, size_t size, bool writes)
{
    enum { BYTES_FOLLOWED = 1 << 18 }; // a record costs five times what it covers
    Agent *agent = task->stream->agent;
    Touch now = {.agent = agent, .time = agent->time, .site = task->work.site, .writes = writes};
    visit(now, address, size < BYTES_FOLLOWED ? size : BYTES_FOLLOWED, true, 0);
}

void ordinary_free(uintptr_t address, size_t size, uintptr_t caller)
{
    visit((Touch){.agent = running->agent, .time = running->agent->time, .writes = true}, address, size,
          false, caller);
    ordinary_forget(address, size);
}

void ordinary_forget(uintptr_t address, size_t size)
{
    for (uintptr_t word = address & ~(uintptr_t)(WORD - 1); pages.used && word < address + size;
         word += WORD) {
        Touch **touches = touches_of(word, false);
        if (!touches)
            word |= PAGE - WORD;
        while (touches && *touches) {
            Touch *touch = *touches;
            *touches = touch->next;
            sim_free(touch);
        }
    }
}
