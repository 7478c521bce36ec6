// Reads .debug_info, which nvcc writes as one unit of DWARF 2.
#include "sim/ptx/read/debug.h"

#include <stdlib.h>

enum { MAX_NESTING = 1024, MAX_ATTRIBUTES = 64 };

enum {
    AT_LOCATION = 0x02,
    AT_NAME = 0x03,
    AT_BYTE_SIZE = 0x0b,
    AT_LOW_PC = 0x11,
    AT_HIGH_PC = 0x12,
    AT_UPPER_BOUND = 0x2f,
    AT_ABSTRACT_ORIGIN = 0x31,
    AT_COUNT = 0x37,
    AT_MEMBER_LOCATION = 0x38,
    AT_DECL_FILE = 0x3a,
    AT_DECL_LINE = 0x3b,
    AT_ENCODING = 0x3e,
    AT_SPECIFICATION = 0x47,
    AT_TYPE = 0x49,
    AT_CALL_FILE = 0x58,
    AT_CALL_LINE = 0x59,
    AT_LINKAGE_NAME = 0x6e,
    AT_MIPS_LINKAGE_NAME = 0x2007,
};

enum {
    FORM_ADDR = 0x01,
    FORM_BLOCK2 = 0x03,
    FORM_BLOCK4 = 0x04,
    FORM_DATA2 = 0x05,
    FORM_DATA4 = 0x06,
    FORM_DATA8 = 0x07,
    FORM_STRING = 0x08,
    FORM_BLOCK = 0x09,
    FORM_BLOCK1 = 0x0a,
    FORM_DATA1 = 0x0b,
    FORM_FLAG = 0x0c,
    FORM_SDATA = 0x0d,
    FORM_STRP = 0x0e,
    FORM_UDATA = 0x0f,
    FORM_REF_ADDR = 0x10,
    FORM_REF4 = 0x13,
    FORM_SEC_OFFSET = 0x17,
    FORM_EXPRLOC = 0x18,
    FORM_FLAG_PRESENT = 0x19,
};

enum { EXPRESSION_ADDRESS = 0x03, EXPRESSION_PLUS = 0x23 };

// Reading past the end gives zeros and marks the cursor broken.
typedef struct {
    const uint8_t *at;
    size_t left;
    bool broken;
} Cursor;

typedef struct {
    uint16_t tag;
    bool has_children;
    Cursor attributes;
} Abbreviation;

typedef struct {
    uint64_t number;
    const char *string;
    Cursor block;
} AttributeValue;

static Cursor take(Cursor *cursor, uint64_t size)
{
    if (size > cursor->left || cursor->left == 0) {
        *cursor = (Cursor){.broken = cursor->broken || size > 0};
        return *cursor;
    }
    Cursor part = {cursor->at, size, false};
    cursor->at += size;
    cursor->left -= size;
    return part;
}

static uint64_t read_fixed(Cursor *cursor, unsigned size)
{
    Cursor bytes = take(cursor, size);
    uint64_t value = 0;
    for (size_t i = 0; i < bytes.left; i++)
        value |= (uint64_t)bytes.at[i] << 8 * i;
    return value;
}

static uint64_t read_leb128(Cursor *cursor)
{
    uint64_t value = 0, byte = 0x80;
    for (uint64_t shift = 0; byte & 0x80; shift += 7) {
        byte = read_fixed(cursor, 1);
        value |= shift < 64 ? (byte & 0x7f) << shift : 0;
    }
    return value;
}

static const char *read_string(Cursor *cursor)
{
    size_t length = cursor->left ? strnlen((const char *)cursor->at, cursor->left) : 0;
    return (const char *)take(cursor, length + 1).at;
}

static AttributeValue read_value(const Debug *debug, Cursor *cursor, uint64_t form)
{
    switch (form) {
    case FORM_DATA1:
    case FORM_FLAG:
        return (AttributeValue){.number = read_fixed(cursor, 1)};
    case FORM_DATA2:
        return (AttributeValue){.number = read_fixed(cursor, 2)};
    case FORM_DATA4:
    case FORM_REF4:
    case FORM_SEC_OFFSET:
        return (AttributeValue){.number = read_fixed(cursor, 4)};
    case FORM_ADDR:
    case FORM_DATA8:
    case FORM_REF_ADDR:
        return (AttributeValue){.number = read_fixed(cursor, 8)};
    case FORM_SDATA:
    case FORM_UDATA:
        return (AttributeValue){.number = read_leb128(cursor)};
    case FORM_STRING:
        return (AttributeValue){.string = read_string(cursor)};
    case FORM_STRP:
        return (AttributeValue){.string = debug_string(debug, debug_label(debug, read_fixed(cursor, 4)), 0)};
    case FORM_BLOCK1:
        return (AttributeValue){.block = take(cursor, read_fixed(cursor, 1))};
    case FORM_BLOCK2:
        return (AttributeValue){.block = take(cursor, read_fixed(cursor, 2))};
    case FORM_BLOCK4:
        return (AttributeValue){.block = take(cursor, read_fixed(cursor, 4))};
    case FORM_BLOCK:
    case FORM_EXPRLOC:
        return (AttributeValue){.block = take(cursor, read_leb128(cursor))};
    case FORM_FLAG_PRESENT:
        return (AttributeValue){.number = 1};
    default:
        cursor->broken = true;
        return (AttributeValue){0};
    }
}

static void read_abbreviations(const Debug *debug, Arena *arena, Table *abbreviations)
{
    Cursor cursor = {debug->abbreviations.items, debug->abbreviations.count, false};
    for (uint64_t code; (code = read_leb128(&cursor)) != 0;) {
        Abbreviation *abbreviation = ARENA_NEW(arena, Abbreviation);
        abbreviation->tag = (uint16_t)read_leb128(&cursor);
        abbreviation->has_children = read_fixed(&cursor, 1);
        abbreviation->attributes = cursor;
        for (unsigned count = 0; read_leb128(&cursor) != 0; count++) {
            read_leb128(&cursor);
            if (count == MAX_ATTRIBUTES)
                return;
        }
        read_leb128(&cursor);
        *table_slot(abbreviations, code, 0) = abbreviation;
    }
}

// location = (address label)? (plus offset)?
static void read_location(PtxType *entry, Cursor expression)
{
    uint64_t step = read_fixed(&expression, 1);
    if (step == EXPRESSION_ADDRESS) {
        entry->first_label = (uint32_t)read_fixed(&expression, 8);
        step = read_fixed(&expression, 1);
    }
    entry->has_offset = step == EXPRESSION_PLUS;
    entry->offset = entry->has_offset ? read_leb128(&expression) : 0;
}

static void set_attribute(PtxType *entry, uint64_t attribute, AttributeValue value)
{
    switch (attribute) {
    case AT_NAME:
        entry->name = value.string;
        break;
    case AT_LINKAGE_NAME:
    case AT_MIPS_LINKAGE_NAME:
        entry->symbol = value.string;
        break;
    case AT_LOCATION:
    case AT_MEMBER_LOCATION:
        read_location(entry, value.block);
        break;
    case AT_BYTE_SIZE:
    case AT_COUNT:
        entry->size = value.number;
        break;
    case AT_UPPER_BOUND:
        entry->size = value.number + 1;
        break;
    case AT_LOW_PC:
        entry->first_label = (uint32_t)value.number;
        break;
    case AT_HIGH_PC:
        entry->last_label = (uint32_t)value.number;
        break;
    case AT_DECL_FILE:
    case AT_CALL_FILE:
        entry->file = (uint32_t)value.number;
        break;
    case AT_DECL_LINE:
    case AT_CALL_LINE:
        entry->line = (uint32_t)value.number;
        break;
    case AT_ENCODING:
        entry->encoding = (uint8_t)value.number;
        break;
    case AT_TYPE:
        entry->type_position = (uint32_t)value.number;
        break;
    case AT_ABSTRACT_ORIGIN:
    case AT_SPECIFICATION:
        entry->origin_position = (uint32_t)value.number;
        break;
    default:
        break;
    }
}

typedef LIST(uint16_t) Depths;

static void read_unit(Debug *debug, const Table *abbreviations, Depths *depths)
{
    enum { HEADER_BYTES = 11 };
    Cursor cursor = {debug->info.items, debug->info.count, false};
    take(&cursor, HEADER_BYTES);
    unsigned depth = 0;
    do {
        PtxType entry = {.position = (uint32_t)(debug->info.count - cursor.left)};
        uint64_t code = read_leb128(&cursor);
        if (code == 0) {
            depth--;
            continue;
        }
        const Abbreviation *abbreviation = table_get(abbreviations, code, 0);
        if (!abbreviation)
            return;
        entry.tag = abbreviation->tag;
        Cursor attributes = abbreviation->attributes;
        for (uint64_t attribute; (attribute = read_leb128(&attributes)) != 0;)
            set_attribute(&entry, attribute, read_value(debug, &cursor, read_leb128(&attributes)));
        if (cursor.broken)
            return;
        *LIST_ADD(debug->entries) = entry;
        *LIST_ADD(*depths) = (uint16_t)depth;
        depth += abbreviation->has_children;
    } while (depth > 0 && depth < MAX_NESTING);
}

static int compare_position(const void *key, const void *entry)
{
    uint32_t wanted = *(const uint32_t *)key, position = ((const PtxType *)entry)->position;
    return (wanted > position) - (wanted < position);
}

static const PtxType *entry_at(const Debug *debug, uint32_t position)
{
    if (position == 0)
        return NULL;
    return bsearch(&position, debug->entries.items, debug->entries.count, sizeof(PtxType), compare_position);
}

static void link_entries(Debug *debug, const Depths *depths)
{
    PtxType *latest[MAX_NESTING] = {0};
    for (size_t i = 0; i < depths->count; i++) {
        PtxType *entry = &debug->entries.items[i];
        unsigned depth = depths->items[i];
        if (i > 0 && depths->items[i - 1] < depth)
            entry[-1].child = entry;
        else if (latest[depth])
            latest[depth]->sibling = entry;
        latest[depth] = entry;
        entry->type = entry_at(debug, entry->type_position);
        entry->origin = entry_at(debug, entry->origin_position);
    }
}

// An entry says only what the declaration that it refers to does not.
static void inherit(PtxType *entry)
{
    const PtxType *origin = entry->origin;
    for (unsigned step = 0; origin && step < MAX_TYPE_DEPTH; step++, origin = origin->origin) {
        entry->name = entry->name ? entry->name : origin->name;
        entry->symbol = entry->symbol ? entry->symbol : origin->symbol;
        entry->type = entry->type ? entry->type : origin->type;
        entry->file = entry->file ? entry->file : origin->file;
        entry->line = entry->line ? entry->line : origin->line;
    }
}

static void index_entry(Debug *debug, Arena *arena, PtxType *entry)
{
    const char *symbol = entry->symbol ? entry->symbol : entry->name;
    if (entry->first_label == 0)
        return;
    if (entry->tag == TAG_FUNCTION && symbol)
        name_entry(&debug->functions, arena, text_of(symbol))->value = entry;
    else if (entry->tag == TAG_VARIABLE && !entry->has_offset)
        name_entry(&debug->variables, arena, debug_label(debug, entry->first_label))->value = entry;
}

void debug_read_entries(Debug *debug, Arena *arena)
{
    Table abbreviations = {0};
    Depths depths = {0};
    read_abbreviations(debug, arena, &abbreviations);
    read_unit(debug, &abbreviations, &depths);
    link_entries(debug, &depths);
    for (size_t i = 0; i < debug->entries.count; i++) {
        inherit(&debug->entries.items[i]);
        index_entry(debug, arena, &debug->entries.items[i]);
    }
    free(depths.items);
    table_free(&abbreviations, NULL);
}
