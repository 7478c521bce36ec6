#include "sim/runtime/variables.h"

#include <dwarf.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

// With typedefs and qualifiers taken off.
static bool type_of(Dwarf_Die *die, Dwarf_Die *type)
{
    Dwarf_Attribute attribute;
    return dwarf_formref_die(dwarf_attr_integrate(die, DW_AT_type, &attribute), type) &&
           dwarf_peel_type(type, type) == 0;
}

static size_t size_of(Dwarf_Die *type)
{
    Dwarf_Word size = 0;
    return dwarf_aggregate_size(type, &size) == 0 ? size : 0;
}

// Unoptimised code keeps each variable at a place that one operation describes.
static Dwarf_Op *only_operation(Dwarf_Die *die, unsigned name, Dwarf_Attribute *attribute)
{
    Dwarf_Op *operations = NULL;
    size_t count = 0;
    bool found = dwarf_attr(die, name, attribute) && dwarf_getlocation(attribute, &operations, &count) == 0;
    return found && count == 1 ? operations : NULL;
}

static uintptr_t register_in(const NativeFrame *frame, int number)
{
    return number == FRAME_POINTER_REGISTER   ? frame->frame_pointer
           : number == STACK_POINTER_REGISTER ? frame->start
                                              : 0;
}

// 0 if it is not in the frame.
static uintptr_t local_address(Dwarf_Die *variable, Dwarf_Die *function, const NativeFrame *frame)
{
    Dwarf_Attribute attribute;
    const Dwarf_Op *place = only_operation(variable, DW_AT_location, &attribute);
    const Dwarf_Op *frame_base = only_operation(function, DW_AT_frame_base, &attribute);
    if (!place || !frame_base)
        return 0;
    uintptr_t base = place->atom != DW_OP_fbreg ? register_in(frame, place->atom - DW_OP_breg0)
                     : frame_base->atom == DW_OP_call_frame_cfa
                         ? frame->end
                         : register_in(frame, frame_base->atom - DW_OP_reg0);
    return base ? base + place->number : 0;
}

static uintptr_t static_address(StaticVariable *variable)
{
    Dwarf_Attribute location, indexed;
    const Dwarf_Op *place = only_operation(&variable->die, DW_AT_location, &location);
    Dwarf_Addr address = place->number;
    if (place->atom == DW_OP_addrx &&
        (dwarf_getlocation_attr(&location, place, &indexed) != 0 || dwarf_formaddr(&indexed, &address) != 0))
        return 0;
    return address ? address + variable->load_bias : 0;
}

static void describe(Dwarf_Die *die, uintptr_t address, HostVariable *variable)
{
    *variable = (HostVariable){.name = dwarf_diename(die), .address = address};
    if (address && variable->name && type_of(die, &variable->type))
        variable->size = size_of(&variable->type);
}

// A scope lists also the variables that are declared further down, and they hold garbage so far.
static bool is_declared_by(Dwarf_Die *die, int line)
{
    int declared = 0;
    int tag = dwarf_tag(die);
    return tag == DW_TAG_formal_parameter ||
           (tag == DW_TAG_variable && (dwarf_decl_line(die, &declared) != 0 || declared <= line));
}

bool variable_in_frame(const NativeFrame *frame, uintptr_t address, HostVariable *variable)
{
    ScopeChain chain;
    debug_info_scopes(frame->return_address, &chain);
    for (size_t i = 0; i < chain.count; i++) {
        Dwarf_Die die;
        for (int end = dwarf_child(&chain.scopes[i], &die); !end; end = dwarf_siblingof(&die, &die)) {
            if (!is_declared_by(&die, chain.line))
                continue;
            describe(&die, local_address(&die, &chain.scopes[0], frame), variable);
            if (address - variable->address < variable->size)
                return true;
        }
    }
    return false;
}

bool variable_static(size_t index, HostVariable *variable)
{
    StaticVariable *found = debug_info_static_variable(index);
    if (found)
        describe(&found->die, static_address(found), variable);
    return found != NULL;
}

bool variable_static_at(uintptr_t address, HostVariable *variable)
{
    for (size_t i = 0; variable_static(i, variable); i++)
        if (address - variable->address < variable->size)
            return true;
    return false;
}

static void PRINTF_LIKE(2) append(PointerPath *path, const char *format, ...)
{
    size_t length = strlen(path->text);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(path->text + length, sizeof path->text - length, format, arguments);
    va_end(arguments);
}

static Dwarf_Word number_of(Dwarf_Die *die, unsigned name, Dwarf_Word otherwise)
{
    Dwarf_Attribute attribute;
    Dwarf_Word number = 0;
    return dwarf_formudata(dwarf_attr(die, name, &attribute), &number) == 0 ? number : otherwise;
}

static bool enter_element(PointerPath *path, Dwarf_Die *type, size_t *offset)
{
    Dwarf_Die range;
    size_t stride = size_of(type);
    for (int end = dwarf_child(type, &range); !end; end = dwarf_siblingof(&range, &range)) {
        size_t count = number_of(&range, DW_AT_count, number_of(&range, DW_AT_upper_bound, 0) + 1);
        if (!count || !(stride /= count))
            return false;
        append(path, "[%zu]", *offset / stride);
        *offset %= stride;
    }
    return type_of(type, type);
}

// The standard library's own members begin with an underscore, and are left out: a std::array is spelled as
// an array, and a smart pointer as a pointer. An empty base class shares its offset, and is too small.
static bool enter_member(PointerPath *path, Dwarf_Die *type, size_t *offset, const char **joint)
{
    Dwarf_Die member, inner;
    for (int end = dwarf_child(type, &member); !end; end = dwarf_siblingof(&member, &member)) {
        size_t start = number_of(&member, DW_AT_data_member_location, SIZE_MAX);
        if (start > *offset || !type_of(&member, &inner) ||
            *offset - start + sizeof(void *) > size_of(&inner))
            continue;
        const char *name = dwarf_diename(&member);
        if (name && name[0] != '_') {
            append(path, "%s%s", *joint, name);
            *joint = ".";
        }
        *offset -= start;
        *type = inner;
        return true;
    }
    return false;
}

// `joint` goes before the first member's name.
static bool descend(PointerPath *path, Dwarf_Die type, size_t offset, const char *joint)
{
    for (int tag; (tag = dwarf_tag(&type)) != DW_TAG_pointer_type;) {
        bool is_class = tag == DW_TAG_structure_type || tag == DW_TAG_class_type;
        if (tag == DW_TAG_array_type ? !enter_element(path, &type, &offset)
                                     : !is_class || !enter_member(path, &type, &offset, &joint))
            return false;
    }
    path->pointee_size = type_of(&type, &path->pointee) ? size_of(&path->pointee) : 0;
    return offset == 0;
}

bool pointer_path_in(HostVariable *variable, uintptr_t address, PointerPath *path)
{
    snprintf(path->text, sizeof path->text, "%s", variable->name);
    return descend(path, variable->type, address - variable->address, ".");
}

bool pointer_path_follow(PointerPath *path, size_t offset)
{
    if (!path->pointee_size)
        return false;
    bool is_element = offset >= path->pointee_size || dwarf_tag(&path->pointee) == DW_TAG_pointer_type;
    if (is_element)
        append(path, "[%zu]", offset / path->pointee_size);
    return descend(path, path->pointee, offset % path->pointee_size, is_element ? "." : "->");
}

unsigned pointer_path_encoding(PointerPath *path)
{
    Dwarf_Attribute attribute;
    Dwarf_Word encoding = 0;
    if (path->pointee_size && dwarf_attr(&path->pointee, DW_AT_encoding, &attribute))
        dwarf_formudata(&attribute, &encoding);
    return (unsigned)encoding;
}
