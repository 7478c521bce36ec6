// Names for what the debug sections do not describe.
#include "sim/ptx/read/module.h"

#include <stdlib.h>

// Reads a length and a name of that length; the name is empty if there is none.
static TextSpan counted_name(const char *at)
{
    char *name;
    if (*at < '1' || *at > '9')
        return (TextSpan){at, 0};
    size_t length = strtoul(at, &name, 10);
    return strnlen(name, length) == length ? (TextSpan){name, length} : (TextSpan){at, 0};
}

// _Z4name..., or _ZN5outer5inner...E with the name last, before any template arguments.
static TextSpan qualified_name(const char *at)
{
    bool nested = *at == 'N';
    at += strspn(at, "NKVL");
    TextSpan name = counted_name(at);
    for (TextSpan next = name; nested && next.length > 0; next = counted_name(at + (*at == 'L'))) {
        name = next;
        at = next.start + next.length;
    }
    return name;
}

// _ZZ, a function, then E4name; a discriminator such as _0 may follow.
static TextSpan local_name(const char *symbol)
{
    for (const char *at = strchr(symbol, 'E'); at; at = strchr(at + 1, 'E')) {
        TextSpan name = counted_name(at + 1);
        const char *rest = name.start + name.length;
        if (name.length > 0 && (*rest == '\0' || (*rest == '_' && rest[strspn(rest, "_0123456789")] == '\0')))
            return name;
    }
    return (TextSpan){symbol, 0};
}

const char *source_name(Arena *arena, const char *symbol)
{
    if (strncmp(symbol, "_Z", 2) != 0)
        return symbol;
    TextSpan name = symbol[2] == 'Z' ? local_name(symbol) : qualified_name(symbol + 2);
    return name.length > 0 ? arena_string(arena, name) : symbol;
}
