#include "sim/runtime/source_names.h"

#include "sim/runtime/heap.h"
#include "sim/runtime/variables.h"

#include <string.h>

enum {
    MAX_SEARCHES = 2048,        // in a run, so that a program with very many handles stays fast
    SEARCHED_BYTES = 4096,      // at each end of a frame; what lies between is a large array
    STACK_ARGUMENT_BYTES = 128, // a function's last parameters lie in its caller's frame
    LARGEST_CONTAINER = 512,    // of the heap blocks that are searched, such as a std::vector's
};

#define IN_THE_SLOT SIZE_MAX

typedef struct NameClue {
    NativeFrame frame;
    size_t callers; // how many of the program's frames lie outside it
    uintptr_t slot;
    size_t offset_in_block; // where the handle lies in the heap block that the slot points at, or IN_THE_SLOT
} NameClue;

// Whether the word at `slot` is the handle, or points at a small heap block that holds it.
static bool leads_to(uintptr_t slot, uintptr_t handle, size_t *offset_in_block)
{
    uintptr_t word = *(const uintptr_t *)slot;
    *offset_in_block = IN_THE_SLOT;
    if (word == handle)
        return true;
    size_t size = heap_block_size(word);
    for (size_t at = 0; size <= LARGEST_CONTAINER && at + sizeof word <= size; at += sizeof word)
        if (*(const uintptr_t *)(word + at) == handle) {
            *offset_in_block = at;
            return true;
        }
    return false;
}

static void search_frame(SourceName *name, uintptr_t handle, const NativeFrame *frame, size_t callers)
{
    uintptr_t end = frame->end + STACK_ARGUMENT_BYTES;
    for (uintptr_t slot = frame->start; slot < end; slot += sizeof slot) {
        if (slot == frame->start + SEARCHED_BYTES && slot < end - SEARCHED_BYTES)
            slot = end - SEARCHED_BYTES;
        size_t offset = 0;
        if (leads_to(slot, handle, &offset))
            *LIST_ADD(name->clues) = (NameClue){*frame, callers, slot, offset};
    }
}

void source_name_note(SourceName *name, uintptr_t handle, SiteId site)
{
    static unsigned searches;
    if (name->text || name->searches == COUNT_OF(name->searched_at) || searches == MAX_SEARCHES ||
        debug_info_is_skipped())
        return;
    for (unsigned i = 0; i < name->searches; i++)
        if (name->searched_at[i] == site)
            return;
    name->searched_at[name->searches++] = site;
    searches++;
    NativeStack stack;
    stack_unwind(&stack);
    for (size_t i = 0; i < stack.count; i++)
        search_frame(name, handle, &stack.frames[i], stack.count - 1 - i);
}

static bool spell(HostVariable *variable, uintptr_t slot, size_t offset_in_block, PointerPath *path)
{
    return variable->name[0] != '_' && pointer_path_in(variable, slot, path) &&
           (offset_in_block == IN_THE_SLOT || pointer_path_follow(path, offset_in_block));
}

static bool find_in_statics(uintptr_t handle, PointerPath *path)
{
    HostVariable variable;
    for (size_t i = 0; variable_static(i, &variable); i++) {
        if (variable.size > SEARCHED_BYTES || variable.address % sizeof handle)
            continue;
        size_t offset = 0;
        for (size_t at = 0; at + sizeof handle <= variable.size; at += sizeof handle)
            if (leads_to(variable.address + at, handle, &offset) &&
                spell(&variable, variable.address + at, offset, path))
                return true;
    }
    return false;
}

// A helper calls every stream `s`, so the outermost function's name is the best.
static bool find_in_clues(const SourceName *name, PointerPath *best)
{
    size_t fewest_callers = SIZE_MAX;
    for (size_t i = 0; i < name->clues.count; i++) {
        const NameClue *clue = &name->clues.items[i];
        HostVariable variable;
        PointerPath path;
        if (clue->callers < fewest_callers &&
            site_owner(site_on_host(NO_SITE, clue->frame.return_address)) == OWNER_USER &&
            variable_in_frame(&clue->frame, clue->slot, &variable) &&
            spell(&variable, clue->slot, clue->offset_in_block, &path)) {
            fewest_callers = clue->callers;
            *best = path;
        }
    }
    return fewest_callers != SIZE_MAX;
}

// A variable in a loop or in a thread's function holds a new handle each time.
static const char *make_unique(const char *text)
{
    static LIST(const char *) given;
    unsigned count = 1;
    for (size_t i = 0; i < given.count; i++)
        count += strcmp(given.items[i], text) == 0;
    const char *copy = *LIST_ADD(given) = sim_format("%s", text);
    return count == 1 ? copy : sim_format("%s #%u", text, count);
}

const char *source_name_of(SourceName *name, uintptr_t handle)
{
    PointerPath path;
    if (!name->text && name->searches && (find_in_statics(handle, &path) || find_in_clues(name, &path))) {
        name->text = make_unique(path.text);
        name->element_size = path.pointee_size;
        name->element_encoding = pointer_path_encoding(&path);
    }
    return name->text;
}
