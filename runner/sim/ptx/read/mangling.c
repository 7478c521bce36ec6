// Names for what the debug sections do not describe.
#include "sim/ptx/read/module.h"

#include <libiberty/demangle.h>
#include <stdlib.h>

// The name without its scopes, parameters and template arguments; NULL for an operator, a lambda and so on.
static const struct demangle_component *plain_name(const struct demangle_component *part)
{
    while (part)
        switch (part->type) {
        case DEMANGLE_COMPONENT_NAME:
            return part;
        case DEMANGLE_COMPONENT_QUAL_NAME:
        case DEMANGLE_COMPONENT_LOCAL_NAME:
            part = part->u.s_binary.right;
            break;
        case DEMANGLE_COMPONENT_TYPED_NAME:
        case DEMANGLE_COMPONENT_TEMPLATE:
        case DEMANGLE_COMPONENT_TAGGED_NAME:
        case DEMANGLE_COMPONENT_CONST_THIS:
        case DEMANGLE_COMPONENT_VOLATILE_THIS:
            part = part->u.s_binary.left;
            break;
        case DEMANGLE_COMPONENT_CTOR:
            part = part->u.s_ctor.name;
            break;
        case DEMANGLE_COMPONENT_DTOR:
            part = part->u.s_dtor.name;
            break;
        default:
            return NULL;
        }
    return NULL;
}

const char *source_name(Arena *arena, const char *symbol)
{
    void *tree = NULL;
    const struct demangle_component *name = plain_name(cplus_demangle_v3_components(symbol, 0, &tree));
    const char *text =
        name ? arena_string(arena, (TextSpan){name->u.s_name.s, (size_t)name->u.s_name.len}) : symbol;
    free(tree);
    return text;
}
