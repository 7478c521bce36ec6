// Gives each instruction its line, and the lines of the inlined calls that led there. With -lineinfo, nvcc
// says all that in .loc; with -G it leaves the calls to the debug sections, which give them as ranges between
// labels.
#include "sim/ptx/lower/decoder.h"

static SourceLine *new_line(Decoder *d, SourceLine line)
{
    return arena_copy(d->arena, &line, sizeof line);
}

typedef struct {
    uint64_t file, line, column;
} LinePosition;

// position = count count count
static bool parse_position(Lexer *lexer, LinePosition *position)
{
    return lexer_count(lexer, UINT32_MAX, &position->file) &&
           lexer_count(lexer, UINT32_MAX, &position->line) &&
           lexer_count(lexer, UINT32_MAX, &position->column);
}

static SourceLine line_at(Decoder *d, LinePosition position)
{
    return (SourceLine){.file = table_get(&d->module->files, position.file, 0),
                        .function = d->function->name,
                        .line = (uint32_t)position.line,
                        .column = (uint32_t)position.column};
}

static void **latest_at(Decoder *d, LinePosition position)
{
    return table_slot(&d->lines, position.file << 32 | position.line, position.column);
}

// inlining = "function_name" name displacement "," "inlined_at" position
static bool parse_inlining(Decoder *d, SourceLine *line)
{
    Lexer *lexer = &d->lexer;
    TextSpan keyword, label;
    int64_t offset;
    LinePosition caller;
    if (!lexer_name(lexer, &keyword) || !lexer_name(lexer, &label) || !parse_displacement(lexer, &offset) ||
        !lexer_expect(lexer, ',') || !lexer_name(lexer, &keyword) || !parse_position(lexer, &caller))
        return false;
    const char *symbol = debug_string(&d->module->debug, label, (uint64_t)offset);
    line->function = symbol ? source_name(d->arena, symbol) : NULL;
    line->inlined_at = *latest_at(d, caller);
    if (!line->inlined_at)
        line->inlined_at = new_line(d, line_at(d, caller));
    return true;
}

// location = ".loc" position ("," inlining)?
bool parse_location(Decoder *d)
{
    LinePosition position;
    if (!parse_position(&d->lexer, &position))
        return false;
    SourceLine line = line_at(d, position);
    if (lexer_accept(&d->lexer, ',') && !parse_inlining(d, &line))
        return false;
    void **latest = latest_at(d, position);
    if (!*latest || ((const SourceLine *)*latest)->inlined_at != line.inlined_at)
        *latest = new_line(d, line);
    *LIST_ADD(d->line_marks) = (LineMark){(uint32_t)d->draft.code.count, *latest};
    return true;
}

// The function itself, or a call inlined in it.
typedef struct {
    const char *function;
    const SourceLine *called_at;
    const SourceLine *latest; // for instructions that the compiler gave no line
    const SourceLine *latest_mark;
} InlinedCall;

static const CodeLabel *label_of(Decoder *d, uint32_t index)
{
    LabelUse use = use_label(d, debug_label(&d->module->debug, index));
    return find_label(d, (LabelUse){use.name, 0});
}

static InlinedCall *enter_call(Decoder *d, const PtxType *call, const InlinedCall *caller,
                               InlinedCall **frames)
{
    SourceLine site = line_at(d, (LinePosition){call->file, call->line, 0});
    site.function = caller->function;
    site.inlined_at = caller->called_at;
    InlinedCall *frame = ARENA_NEW(&d->draft.scratch, InlinedCall);
    frame->function = call->name ? source_name(d->arena, call->name) : NULL;
    frame->latest = frame->called_at = new_line(d, site);
    const CodeLabel *first = label_of(d, call->first_label), *end = label_of(d, call->last_label);
    for (uint32_t i = first ? first->position : UINT32_MAX; end && i < end->position; i++)
        frames[i] = frame;
    return frame;
}

static bool holds_array(const PtxType *type)
{
    type = debug_bare(type);
    bool is_record = type && (type->tag == TAG_STRUCTURE || type->tag == TAG_CLASS);
    for (const PtxType *member = is_record ? type->child : NULL; member; member = member->sibling) {
        const PtxType *part = member->tag == TAG_MEMBER ? debug_bare(member->type) : NULL;
        if (part && part->tag == TAG_ARRAY)
            return true;
    }
    return type && type->tag == TAG_ARRAY;
}

static void note_local(Decoder *d, const PtxType *variable)
{
    const NameBinding *depot = name_value(&d->names, debug_label(&d->module->debug, variable->first_label));
    if (!depot || depot->kind != BOUND_LOCAL || variable->offset >= depot->declaration.size)
        return;
    LocalExtent extent = {depot->offset + variable->offset, debug_size(variable->type)};
    *LIST_ADD(d->draft.locals) = extent;
    if (variable->tag == TAG_VARIABLE && variable->name && extent.size && holds_array(variable->type))
        *LIST_ADD(d->draft.arrays) =
            (PtxLocalArray){variable->name, variable->type, extent.offset, extent.size};
}

// Recursion is bounded by the nesting that the reader of entries allows.
static void walk_entries(Decoder *d, const PtxType *parent, InlinedCall *frame, InlinedCall **frames)
{
    for (const PtxType *entry = parent->child; entry; entry = entry->sibling) {
        if ((entry->tag == TAG_VARIABLE || entry->tag == TAG_PARAMETER) && entry->has_offset)
            note_local(d, entry);
        if (entry->tag != TAG_FUNCTION)
            walk_entries(d, entry,
                         entry->tag == TAG_INLINED_CALL ? enter_call(d, entry, frame, frames) : frame,
                         frames);
    }
}

static const SourceLine *line_in_frame(Decoder *d, InlinedCall *frame, const SourceLine *mark)
{
    if (!mark || mark->line == 0 || mark == frame->latest_mark)
        return frame->latest;
    frame->latest = frame->latest_mark = mark;
    if (frame->called_at && !mark->inlined_at)
        frame->latest = new_line(
            d, (SourceLine){mark->file, frame->function, mark->line, mark->column, frame->called_at});
    return frame->latest;
}

void assign_lines(Decoder *d)
{
    InlinedCall outermost = {.function = d->function->name, .latest = d->function->where};
    if (!outermost.latest->file)
        outermost.latest = new_line(d, (SourceLine){.function = d->function->name});
    InlinedCall **frames = ARENA_ARRAY(&d->draft.scratch, InlinedCall *, d->draft.code.count);
    if (d->function->body->debug)
        walk_entries(d, d->function->body->debug, &outermost, frames);
    const SourceLine *mark = NULL;
    for (size_t i = 0, next = 0; i < d->draft.code.count; i++) {
        while (next < d->line_marks.count && d->line_marks.items[next].position <= i)
            mark = d->line_marks.items[next++].where;
        d->draft.code.items[i].where = line_in_frame(d, frames[i] ? frames[i] : &outermost, mark);
    }
}
