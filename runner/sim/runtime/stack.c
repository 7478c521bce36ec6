// Turns the shadow stack into sites, and return addresses into lines.
#include "sim/runtime/stack.h"

#include <backtrace.h>
#include <link.h>
#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>

HookState hot;

static char *executable;
static bool lines_are_skipped;
static uintptr_t program_low = UINTPTR_MAX, program_high;

static size_t pages_in(uintptr_t address, size_t size)
{
    size_t count = size ? ((address + size - 1) >> WATCH_PAGE_BITS) - (address >> WATCH_PAGE_BITS) + 1 : 0;
    return count < WATCH_PAGES ? count : WATCH_PAGES;
}

uint8_t watch_bits_in(uintptr_t address, size_t size)
{
    uint8_t bits = 0;
    for (size_t i = pages_in(address, size); i-- > 0;)
        bits |= watch_bits(address + (i << WATCH_PAGE_BITS));
    return bits;
}

void watch_pages(uintptr_t address, size_t size, uint8_t bits)
{
    for (size_t i = pages_in(address, size); i-- > 0;)
        hot.watched[((address >> WATCH_PAGE_BITS) + i) % WATCH_PAGES] |= bits;
}

// A recursive call takes the site of its first occurrence; otherwise a quicksort would have no end of paths.
static SiteId frame_site(const HostFrame *frames, unsigned index)
{
    for (unsigned i = 0; i < index; i++)
        if (frames[i].return_address == frames[index].return_address)
            return frames[i].site;
    return site_on_host(index ? frames[index - 1].site : NO_SITE, frames[index].return_address);
}

// Every access to pinned or managed memory asks for its site.
static SiteId recent_site(SiteId parent, uintptr_t caller)
{
    static struct {
        uintptr_t caller;
        SiteId parent, site;
    } recent[256];
    size_t slot = (caller ^ parent) % COUNT_OF(recent);
    if (UNLIKELY(recent[slot].caller != caller || recent[slot].parent != parent ||
                 recent[slot].site == NO_SITE)) {
        recent[slot].caller = caller;
        recent[slot].parent = parent;
        recent[slot].site = site_on_host(parent, caller);
    }
    return recent[slot].site;
}

SiteId stack_site_of(HostThread *thread, uintptr_t caller)
{
    HostFrame *frames = thread->frames;
    unsigned depth = thread == running ? hot.depth : thread->depth;
    if (depth > MAX_FRAMES)
        depth = MAX_FRAMES;
    unsigned known = depth;
    while (known > 0 && frames[known - 1].site == NO_SITE)
        known--;
    for (; known < depth; known++)
        frames[known].site = frame_site(frames, known);
    return recent_site(depth ? frames[depth - 1].site : NO_SITE, caller);
}

SiteId stack_site(uintptr_t caller)
{
    return stack_site_of(running, caller);
}

bool site_is_users_own(SiteId site)
{
    while (site != NO_SITE && site_owner(site) == OWNER_TOOLKIT)
        site = site_caller(site);
    return site != NO_SITE && site_owner(site) == OWNER_USER;
}

bool address_is_in_program(uintptr_t address)
{
    return address >= program_low && address < program_high;
}

// "ns::f(int) const" becomes "ns::f".
static char *plain_name(const char *symbol)
{
    static char *(*demangle)(const char *, char *, size_t *, int *);
    char *name = NULL;
    if (strncmp(symbol, "_Z", 2) == 0 && FIND_HIDDEN(demangle, "__cxa_demangle"))
        name = demangle(symbol, NULL, NULL, NULL);
    if (!name)
        return sim_format("%s", symbol);
    char *at = strrchr(name, ')');
    for (int open = 0; at && at > name; at--) {
        open += (*at == ')') - (*at == '(');
        if (open == 0) {
            *at = '\0';
            break;
        }
    }
    return name;
}

// Called innermost first, once for each inlined function.
static int add_line(void *tail_pointer, uintptr_t address, const char *file, int number, const char *function)
{
    (void)address;
    const SourceLine ***tail = tail_pointer;
    // The launch stubs are nvcc's, though they lie in no toolkit folder.
    if (!file || number <= 0 || strstr(file, ".cudafe1."))
        return 0;
    SourceLine *line = sim_zeroed(sizeof *line);
    line->file = sim_format("%s", file);
    line->function = function ? plain_name(function) : NULL;
    line->line = (uint32_t)number;
    **tail = line;
    *tail = &line->inlined_at;
    return 0;
}

static void leave_unknown(void *data, const char *message, int error)
{
    (void)data, (void)message, (void)error;
}

static const SourceLine *find_line(uintptr_t return_address)
{
    static struct backtrace_state *state;
    static Table known;
    if (lines_are_skipped || !address_is_in_program(return_address))
        return NULL;
    const SourceLine *line = table_get(&known, return_address, 0), **tail = &line;
    if (line)
        return line;
    if (!state)
        state = backtrace_create_state(executable, false, leave_unknown, NULL);
    if (state)
        backtrace_pcinfo(state, return_address - 1, add_line, leave_unknown, (void *)&tail);
    *table_slot(&known, return_address, 0) = (void *)line;
    return line;
}

typedef struct {
    int (*visit)(struct dl_phdr_info *, size_t, void *);
    void *data;
} ObjectVisit;

static int visit_first_object(struct dl_phdr_info *object, size_t size, void *data)
{
    const ObjectVisit *first = data;
    first->visit(object, size, first->data);
    return 1;
}

// Within this library, the executable is the only object there is. Otherwise libbacktrace would unpack the
// debug information of libc, which takes longer than most runs.
int dl_iterate_phdr(int (*visit)(struct dl_phdr_info *, size_t, void *), void *data)
{
    static __typeof__(dl_iterate_phdr) *real;
    return FIND_HIDDEN(real, "dl_iterate_phdr")(visit_first_object, &(ObjectVisit){visit, data});
}

static int note_program_bounds(struct dl_phdr_info *object, size_t size, void *data)
{
    (void)size, (void)data;
    for (int i = 0; i < object->dlpi_phnum; i++) {
        const ElfW(Phdr) *segment = &object->dlpi_phdr[i];
        if (segment->p_type != PT_LOAD)
            continue;
        uintptr_t low = object->dlpi_addr + segment->p_vaddr;
        if (low < program_low)
            program_low = low;
        if (low + segment->p_memsz > program_high)
            program_high = low + segment->p_memsz;
    }
    return 0;
}

void host_lines_start(void)
{
    executable =
        realpath((const char *)getauxval(AT_EXECFN), NULL); // now, since the program may change folder
    dl_iterate_phdr(note_program_bounds, NULL);
    sites_set_host_line_finder(find_line);
}

void host_lines_skip(void)
{
    lines_are_skipped = true;
}
