// The DWARF that nvcc spells out in a module's debug sections.
#pragma once
#include "sim/ptx/read/lexer.h"

enum {
    TAG_ARRAY = 0x01,
    TAG_CLASS = 0x02,
    TAG_ENUMERATION = 0x04,
    TAG_PARAMETER = 0x05,
    TAG_MEMBER = 0x0d,
    TAG_POINTER = 0x0f,
    TAG_REFERENCE = 0x10,
    TAG_STRUCTURE = 0x13,
    TAG_TYPEDEF = 0x16,
    TAG_UNION = 0x17,
    TAG_INHERITANCE = 0x1c,
    TAG_INLINED_CALL = 0x1d,
    TAG_SUBRANGE = 0x21,
    TAG_BASE = 0x24,
    TAG_CONST = 0x26,
    TAG_FUNCTION = 0x2e,
    TAG_VARIABLE = 0x34,
    TAG_VOLATILE = 0x35,
    TAG_RESTRICT = 0x37,
    TAG_RVALUE_REFERENCE = 0x42,
};

enum { ENCODING_BOOLEAN = 2, ENCODING_FLOAT = 4, ENCODING_SIGNED = 5, ENCODING_SIGNED_CHAR = 6 };

// Links between entries come from the input and may form cycles, so no walk follows more than this many.
enum { MAX_TYPE_DEPTH = 32 };

// Any entry: a type, but also a member, variable, function or inlined call.
struct PtxType {
    const char *name, *symbol;
    const PtxType *type, *origin;
    const PtxType *child, *sibling;
    uint64_t size;   // in bytes; the length of a subrange
    uint64_t offset; // of a member, or of a variable in its function's local memory
    uint32_t file, line;
    uint32_t first_label, last_label; // for debug_label; 0 if absent
    uint32_t position, type_position, origin_position;
    uint16_t tag;
    uint8_t encoding;
    bool has_offset;
};

typedef LIST(uint8_t) Section;

// A zeroed Debug is empty.
typedef struct {
    Section info, abbreviations, strings;
    LIST(TextSpan) labels; // that the sections mention; a label's bytes hold its index, from 1
    Table string_labels;   // name to its offset in `strings`
    LIST(PtxType) entries;
    Table functions, variables; // symbol to entry
} Debug;

// What follows ".section".
bool debug_parse_section(Debug *debug, Arena *arena, Lexer *lexer);

// Names are only a courtesy: this keeps whatever precedes any damage.
void debug_read_entries(Debug *debug, Arena *arena);
void debug_free(Debug *debug);

TextSpan debug_label(const Debug *debug, uint64_t index);                      // empty if there is none
const char *debug_string(const Debug *debug, TextSpan label, uint64_t offset); // NULL if there is none

const PtxType *debug_bare(const PtxType *type); // without typedefs and qualifiers
const PtxType *debug_pointee(const PtxType *type);
uint64_t debug_size(const PtxType *type); // 0 if unknown
