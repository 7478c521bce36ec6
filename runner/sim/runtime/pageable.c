#include "sim/runtime/pageable.h"

#include "sim/report/findings.h"
#include "sim/runtime/graph_buffers.h"
#include "sim/runtime/stack.h"

#include <dlfcn.h>

enum { CHUNK_BYTES = 1 << 20, OSTREAM_BYTES = 272 };

typedef struct {
    const Agent *stream;
    uint32_t time;
} StreamAccess;

// The checker keeps history by allocation, so it is given the address space in aligned chunks.
typedef struct {
    Allocation memory;
    LIST(StreamAccess) latest; // of each stream that touched the chunk
} PageableChunk;

static Table chunks;
static bool is_checking; // the libraries that word a finding free memory too

static PageableChunk *chunk_at(uintptr_t address, bool creates)
{
    PageableChunk *chunk = table_get(&chunks, address / CHUNK_BYTES, 0);
    if (chunk || !creates)
        return chunk;
    chunk = *table_slot(&chunks, address / CHUNK_BYTES, 0) = sim_zeroed(sizeof *chunk);
    chunk->memory = (Allocation){
        .address = address - address % CHUNK_BYTES, .size = CHUNK_BYTES, .kind = MEMORY_PAGEABLE};
    return chunk;
}

static size_t bytes_in_chunk(uintptr_t address, uintptr_t end)
{
    size_t room = CHUNK_BYTES - address % CHUNK_BYTES;
    return end - address < room ? end - address : room;
}

static void note_latest(PageableChunk *chunk, const Agent *stream)
{
    size_t at = 0;
    while (at < chunk->latest.count && chunk->latest.items[at].stream != stream)
        at++;
    if (at == chunk->latest.count)
        (void)LIST_ADD(chunk->latest);
    chunk->latest.items[at] = (StreamAccess){stream, stream->time};
}

static bool follows_all_streams(const PageableChunk *chunk, const Agent *agent)
{
    for (size_t i = 0; i < chunk->latest.count; i++)
        if (!clock_covers(agent->seen, chunk->latest.items[i].stream, chunk->latest.items[i].time))
            return false;
    return true;
}

static void check(PageableChunk *chunk, Agent *agent, uintptr_t address, size_t size, bool writes,
                  SiteId site)
{
    watch_pages(address, size, WATCH_PAGEABLE);
    is_checking = true;
    agent_access(agent, &chunk->memory, address % CHUNK_BYTES, size, writes, site);
    is_checking = false;
}

static void access_as_stream(Agent *stream, uintptr_t address, size_t size, bool writes, SiteId site)
{
    for (uintptr_t end = address + size; address < end; address += bytes_in_chunk(address, end)) {
        PageableChunk *chunk = chunk_at(address, true);
        note_latest(chunk, stream);
        check(chunk, stream, address, bytes_in_chunk(address, end), writes, site);
    }
}

// Reading a download after the wait is the usual case, and costs no history.
static void access_as_thread(uintptr_t address, size_t size, bool writes, uintptr_t caller)
{
    for (uintptr_t end = address + size; address < end; address += bytes_in_chunk(address, end)) {
        PageableChunk *chunk = chunk_at(address, false);
        if (chunk && !follows_all_streams(chunk, running->agent))
            check(chunk, running->agent, address, bytes_in_chunk(address, end), writes, stack_site(caller));
    }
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

bool address_is_in_dead_frame(uintptr_t address)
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
    Finding *finding = finding_open(KIND_HOST_RACE, SEVERITY_ERROR, queued, site);
    if (!finding)
        return;
    const char *verb = writes ? "writes" : "reads";
    finding_set_message(finding, "A host function %s a local variable of a function that has returned.",
                        verb);
    finding_set_cause(finding, (Cause){.id = CAUSE_HOST_FUNCTION_DATA_OUT_OF_SCOPE});
    finding_label(finding, site, "%s it here", verb);
    finding_label(finding, queued, "queued here");
}

void pageable_access(uintptr_t address, size_t size, bool writes, uintptr_t caller)
{
    if (is_standard_stream(address))
        return;
    if (!running->callback) {
        access_as_thread(address, size, writes, caller);
        return;
    }
    if (address >= running->stack_low && address < running->stack_high)
        return;
    if (address_is_in_dead_frame(address)) {
        report_dead_frame(stack_site(caller), writes);
        report_and_stop();
    }
    access_as_stream(running->agent, address, size, writes, stack_site(caller));
}

void pageable_task_access(const Task *task, uintptr_t address, size_t size, bool writes)
{
    access_as_stream(task->stream->agent, address, size, writes, task->work.site);
}

void pageable_free(uintptr_t address, size_t size, uintptr_t caller)
{
    if (is_checking)
        return;
    graph_buffers_note_free(address, size, caller);
    access_as_thread(address, size, true, caller);
    pageable_forget(address, size);
}

void pageable_forget(uintptr_t address, size_t size)
{
    for (uintptr_t end = address + size; address < end; address += bytes_in_chunk(address, end)) {
        PageableChunk *chunk = chunk_at(address, false);
        if (chunk)
            agent_forget(&chunk->memory, address % CHUNK_BYTES, bytes_in_chunk(address, end));
    }
}
