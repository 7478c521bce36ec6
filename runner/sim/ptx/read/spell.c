// Source-level types: their sizes, and how the source would name a part of one.
#include "sim/alu/alu_operation.h"
#include "sim/ptx/read/debug.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#define MAX_OBJECT_BYTES (UINT64_C(1) << 48)

const PtxType *debug_bare(const PtxType *type)
{
    for (unsigned step = 0; type && step < MAX_TYPE_DEPTH; step++, type = type->type)
        if (type->tag != TAG_TYPEDEF && type->tag != TAG_CONST && type->tag != TAG_VOLATILE &&
            type->tag != TAG_RESTRICT)
            return type;
    return NULL;
}

static bool is_pointer(const PtxType *type)
{
    return type->tag == TAG_POINTER || type->tag == TAG_REFERENCE || type->tag == TAG_RVALUE_REFERENCE;
}

static bool has_members(const PtxType *type)
{
    return type->tag == TAG_STRUCTURE || type->tag == TAG_CLASS || type->tag == TAG_UNION;
}

const PtxType *debug_pointee(const PtxType *type)
{
    type = debug_bare(type);
    return type && is_pointer(type) && debug_size(type->type) ? type->type : NULL;
}

// 0 if it is too large to be true.
static uint64_t product(uint64_t a, uint64_t b)
{
    return b && a <= MAX_OBJECT_BYTES / b ? a * b : 0;
}

// The elements in this dimension and all that follow it.
static uint64_t elements_from(const PtxType *dimension)
{
    uint64_t count = 1;
    for (unsigned rank = 0; dimension && rank < MAX_TYPE_DEPTH; rank++, dimension = dimension->sibling)
        count = product(count, dimension->size);
    return count;
}

uint64_t debug_size(const PtxType *type)
{
    uint64_t count = 1;
    for (unsigned step = 0; (type = debug_bare(type)) && step < MAX_TYPE_DEPTH; step++, type = type->type) {
        if (type->tag != TAG_ARRAY)
            return product(count, is_pointer(type) ? 8 : type->size);
        count = product(count, elements_from(type->child));
    }
    return 0;
}

// A descent from an object to the part of it that some bytes lie in.
typedef struct {
    const PtxType *type;
    int64_t offset;
    uint64_t size;
    char *text;
    size_t room;
} Path;

PRINTF_LIKE(2) static void add(Path *path, const char *format, ...)
{
    if (path->room == 0)
        return;
    va_list arguments;
    va_start(arguments, format);
    size_t length = (size_t)vsnprintf(path->text, path->room, format, arguments);
    va_end(arguments);
    length = length < path->room ? length : path->room - 1;
    path->text += length;
    path->room -= length;
}

// The index may be out of bounds either way.
static bool enter_element(Path *path, uint64_t stride)
{
    if (stride == 0)
        return false;
    int64_t index = path->offset / (int64_t)stride, rest = path->offset % (int64_t)stride;
    add(path, "[%" PRId64 "]", index - (rest < 0));
    path->offset = rest < 0 ? rest + (int64_t)stride : rest;
    return true;
}

static bool enter_array(Path *path)
{
    const PtxType *array = path->type, *dimension = array->child;
    for (unsigned rank = 0; dimension && rank < MAX_TYPE_DEPTH; rank++, dimension = dimension->sibling)
        if (!enter_element(path, product(debug_size(array->type), elements_from(dimension->sibling))))
            return false;
    path->type = array->type;
    return true;
}

// The toolkit's wrappers around one number, such as __half and cuda::atomic, are best seen as that number.
static bool is_private_name(const char *name)
{
    return !name || strncmp(name, "__", 2) == 0;
}

static bool enter_member(Path *path)
{
    const PtxType *best = NULL;
    for (const PtxType *member = path->type->child; member; member = member->sibling) {
        bool is_part = (member->tag == TAG_MEMBER || member->tag == TAG_INHERITANCE) && member->has_offset;
        uint64_t within = (uint64_t)path->offset - member->offset,
                 size = is_part ? debug_size(member->type) : 0;
        // An empty base shares its place with the first member; of a union's members, an exact fit is
        // likeliest.
        if (within < size && path->size <= size - within &&
            (!best || best->tag == TAG_INHERITANCE || (size == path->size && debug_size(best->type) != size)))
            best = member;
    }
    if (!best || path->offset < 0)
        return false;
    if (best->tag == TAG_MEMBER && !is_private_name(best->name))
        add(path, ".%s", best->name);
    path->offset = (int64_t)((uint64_t)path->offset - best->offset);
    path->type = best->type;
    return true;
}

static bool is_half(const PtxType *type, const char *name)
{
    return has_members(type) && type->name && strcmp(type->name, name) == 0;
}

static void descend(Path *path, bool in_array)
{
    path->type = debug_bare(path->type);
    // An extern __shared__ array is described with no length.
    bool is_unsized = path->type && path->type->tag == TAG_ARRAY && debug_size(path->type) == 0;
    if (in_array && !is_unsized && !enter_element(path, debug_size(path->type)))
        return;
    for (unsigned step = 0; (path->type = debug_bare(path->type)) && step < MAX_TYPE_DEPTH; step++) {
        if (is_half(path->type, "__half") || is_half(path->type, "__nv_bfloat16"))
            return;
        if (!(path->type->tag == TAG_ARRAY ? enter_array(path)
                                           : has_members(path->type) && enter_member(path)))
            return;
    }
}

void ptx_spell_element(const PtxType *type, bool in_array, int64_t offset, size_t size, char *text,
                       size_t room)
{
    Path path = {type, offset, size, text, room};
    if (room > 0)
        text[0] = '\0';
    descend(&path, in_array);
}

static double as_double(uint64_t bits, ValueType type)
{
    Instruction conversion = {.mode = ALU_CONVERT, .type = TYPE_F64, .source_type = type};
    uint64_t sources[MAX_SOURCES] = {bits}, results[MAX_RESULTS];
    alu_evaluate(&conversion, sources, results);
    double value;
    memcpy(&value, &results[0], sizeof value);
    return value;
}

// With the fewest digits, from six up, that tell it from its neighbours.
static void spell_float(uint64_t bits, ValueType type, char *text, size_t room)
{
    double value = as_double(bits, type);
    char digits[40];
    for (int precision = 6; precision <= 17; precision++) {
        snprintf(digits, sizeof digits, "%.*g", precision, value);
        if (type == TYPE_F64 ? strtod(digits, NULL) == value
                             : type != TYPE_F32 || strtof(digits, NULL) == value)
            break;
    }
    snprintf(text, room, "%s", digits);
}

static ValueType float_type_of(const PtxType *type, size_t size)
{
    if (type->encoding == ENCODING_FLOAT && size >= 4)
        return size == 4 ? TYPE_F32 : TYPE_F64;
    return is_half(type, "__half") ? TYPE_F16 : is_half(type, "__nv_bfloat16") ? TYPE_BF16 : TYPE_NONE;
}

static const PtxType plain_integer = {.tag = TAG_BASE, .encoding = ENCODING_SIGNED};

static void spell_scalar(const PtxType *type, size_t size, uint64_t bits, char *text, size_t room)
{
    unsigned width = size >= 1 && size < 8 ? (unsigned)size * 8 : 64;
    bits &= low_bits(width);
    if (float_type_of(type, size) != TYPE_NONE)
        spell_float(bits, float_type_of(type, size), text, room);
    else if (is_pointer(type) || (type == &plain_integer && bits >> 40 && ~bits >> 40)) // likely an address
        snprintf(text, room, "0x%" PRIx64, bits);
    else if (type->encoding == ENCODING_BOOLEAN && bits <= 1)
        snprintf(text, room, "%s", bits ? "true" : "false");
    else if (type->tag != TAG_BASE || type->encoding == ENCODING_SIGNED ||
             type->encoding == ENCODING_SIGNED_CHAR)
        snprintf(text, room, "%" PRId64, (int64_t)extend_bits(bits, width, true));
    else
        snprintf(text, room, "%" PRIu64, bits);
}

void ptx_spell_value(const PtxType *type, bool in_array, int64_t offset, size_t size, uint64_t bits,
                     char *text, size_t room)
{
    Path path = {type, offset, size, NULL, 0};
    descend(&path, in_array);
    size_t part = path.type && path.offset == 0 ? debug_size(path.type) : 0;
    if (!part || size != 2 * part || size > sizeof bits || float_type_of(path.type, part) == TYPE_NONE) {
        spell_scalar(part == size ? path.type : &plain_integer, size, bits, text, room);
        return;
    }
    // Two floating-point numbers are often moved as one word, whose value as an integer says nothing.
    char parts[2][32];
    for (size_t i = 0; i < COUNT_OF(parts); i++)
        spell_scalar(path.type, part, bits >> i * part * 8, parts[i], sizeof parts[i]);
    snprintf(text, room, "{%s, %s}", parts[0], parts[1]);
}
