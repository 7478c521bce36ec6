// Turns local variables into registers where nothing but fixed addresses can reach them. At -G, nvcc keeps
// every structure and every pointer to one in local memory, and most of a template library's accesses are to
// those.
#include "sim/ptx/optimise/liveness.h"

#include <stdlib.h>

typedef struct {
    uint8_t size; // of the accesses that cover this byte; 0 if there are none
    bool stays;   // in memory
    bool starts_variable, escapes;
    uint32_t end;  // of the variables that start here
    Operand value; // the register for the access that starts here, plus 1
} Byte;

typedef struct {
    Draft *draft;
    Definitions definitions;
    const int64_t *frame_offsets;
    bool *has_escaped;
    Byte *bytes;
    uint64_t byte_count;
} Promoter;

static int64_t frame_offset(const Promoter *p, Operand operand)
{
    return is_register(operand) ? p->frame_offsets[operand] : NOT_IN_FRAME;
}

static bool is_direct_access(const Promoter *p, const Instruction *in)
{
    return (in->op == OP_LOAD || in->op == OP_STORE) &&
           (in->space == SPACE_GENERIC || in->space == SPACE_LOCAL) &&
           frame_offset(p, in->sources[0]) != NOT_IN_FRAME;
}

static uint64_t offset_of(const Promoter *p, const Instruction *access)
{
    return (uint64_t)frame_offset(p, access->sources[0]) + (uint64_t)access->offset;
}

// A pointer may lie outside its variable, as one past the end does, so those that it was derived from escape
// too.
static void escape(Promoter *p, Operand pointer)
{
    while (!p->has_escaped[pointer]) {
        p->has_escaped[pointer] = true;
        bool is_inside = (uint64_t)p->frame_offsets[pointer] < p->byte_count;
        if (is_inside)
            p->bytes[p->frame_offsets[pointer]].escapes = true;
        Operand origin = p->definitions.writer[pointer]->sources[0];
        if (!is_register(origin))
            return;
        // nvcc adds each variable's offset, even 0, to the frame's address, which is no variable's own.
        const Instruction *writer = p->definitions.writer[origin];
        if (is_inside && writer->op == OP_LOCAL_ADDRESS && writer->offset == 0)
            return;
        pointer = origin;
    }
}

static void note_access(Promoter *p, const Instruction *in)
{
    uint64_t start = offset_of(p, in), length = (uint64_t)in->size * in->count;
    bool is_plain = in->order == ORDER_WEAK && in->count == 1 && start % length == 0 &&
                    start < p->byte_count && length <= p->byte_count - start;
    for (unsigned i = 0; i < length; i++) {
        if (start + i >= p->byte_count)
            continue;
        Byte *byte = &p->bytes[start + i];
        byte->stays |= !is_plain || (byte->size != 0 && byte->size != in->size);
        byte->size = in->size;
    }
}

static void survey(Promoter *p)
{
    Operand *operand;
    for (size_t i = 0; i < p->draft->code.count; i++) {
        Instruction *in = &p->draft->code.items[i];
        bool is_direct = is_direct_access(p, in);
        if (is_direct)
            note_access(p, in);
        if (in->op == OP_ALU && frame_offset(p, in->results[0]) != NOT_IN_FRAME)
            continue;
        FOR_READ_REGISTERS (operand, p->draft, in)
            if (p->frame_offsets[*operand] != NOT_IN_FRAME && !(is_direct && operand == &in->sources[0]))
                escape(p, *operand);
    }
}

// The debug sections leave out temporaries, so all from one named variable to the next shares a fate.
static void keep_escaped_variables(Promoter *p)
{
    for (size_t i = 0; i < p->draft->locals.count; i++) {
        LocalExtent extent = p->draft->locals.items[i];
        if (extent.offset >= p->byte_count)
            continue;
        Byte *byte = &p->bytes[extent.offset];
        uint64_t end =
            extent.size < p->byte_count - extent.offset ? extent.offset + extent.size : p->byte_count;
        byte->starts_variable = true;
        byte->end = end > byte->end ? (uint32_t)end : byte->end;
    }
    for (uint64_t start = 0, end; start < p->byte_count; start = end) {
        bool escapes = false;
        uint64_t covered = start + 1;
        for (end = start; end < p->byte_count && (end < covered || !p->bytes[end].starts_variable); end++) {
            escapes |= p->bytes[end].escapes;
            covered = p->bytes[end].end > covered ? p->bytes[end].end : covered;
        }
        for (uint64_t i = start; escapes && i < end; i++)
            p->bytes[i].stays = true;
    }
}

// NO_OPERAND if the access must stay one.
static Operand register_for(Promoter *p, const Instruction *in)
{
    uint64_t start = offset_of(p, in);
    for (unsigned i = 0; i < in->size; i++)
        if (start >= p->byte_count || start + i >= p->byte_count || p->bytes[start + i].stays)
            return NO_OPERAND;
    Byte *byte = &p->bytes[start];
    if (byte->value == 0)
        byte->value = draft_register(p->draft) + 1;
    return byte->value - 1;
}

static void rewrite(Instruction *in, Operand variable)
{
    bool loads = in->op == OP_LOAD;
    bool converts = loads ? in->is_signed && in->result_size > in->size : in->result_size > in->size;
    Instruction move =
        instruction_move(loads ? in->results[0] : variable, loads ? variable : in->sources[1], in);
    if (converts) {
        move.mode = ALU_CONVERT;
        move.type = move.source_type = (uint8_t)((loads ? TYPE_S8 : TYPE_U8) + __builtin_ctz(in->size));
        move.result_size = loads ? in->result_size : in->size;
    }
    *in = move;
}

typedef struct {
    Instruction *at, access;
    Operand variable;
} Change;

// A variable that may be read before it is written goes back to memory, where the very load is blamed for it.
static bool promote(Promoter *p)
{
    LIST(Change) changes = {0};
    for (size_t i = 0; i < p->draft->code.count; i++) {
        Instruction *in = &p->draft->code.items[i];
        Operand variable = is_direct_access(p, in) ? register_for(p, in) : NO_OPERAND;
        if (variable != NO_OPERAND) {
            *LIST_ADD(changes) = (Change){in, *in, variable};
            rewrite(in, variable);
        }
    }
    const Life *lives = changes.count ? draft_lives(p->draft) : NULL;
    bool promoted = false;
    for (size_t i = 0; i < changes.count; i++) {
        if (lives[changes.items[i].variable].is_live_at_entry)
            *changes.items[i].at = changes.items[i].access;
        else
            promoted = true;
    }
    free(changes.items);
    return promoted;
}

bool draft_promote_locals(Draft *draft)
{
    if (draft->local_bytes == 0)
        return false;
    Promoter p = {.draft = draft,
                  .definitions = draft_definitions(draft),
                  .has_escaped = ARENA_ARRAY(&draft->scratch, bool, draft->register_count),
                  .bytes = sim_zeroed(draft->local_bytes * sizeof(Byte)),
                  .byte_count = draft->local_bytes};
    p.frame_offsets = draft_frame_offsets(draft, &p.definitions);
    survey(&p);
    keep_escaped_variables(&p);
    bool promoted = promote(&p);
    free(p.bytes);
    return promoted;
}
