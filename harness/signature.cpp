// Matches the learner's kernels with the driver's launches. What a pointer points at is left free, so that a
// fix may add volatile or use cuda::atomic.
#include "backend.h"

#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <cxxabi.h>

namespace wb::detail
{
namespace
{

// "scale(int*, int)"; an extern "C" symbol stays as it is.
struct Readable {
    char *text;

    explicit Readable(const char *symbol)
        : text(strncmp(symbol, "_Z", 2) == 0 ? abi::__cxa_demangle(symbol, nullptr, nullptr, nullptr)
                                             : nullptr)
    {
        if (!text)
            text = strdup(symbol);
    }
    Readable(const Readable &) = delete;
    Readable &operator=(const Readable &) = delete;
    ~Readable()
    {
        free(text);
    }

    // The bracket that the last one closes, or the end.
    const char *parameters() const
    {
        const char *end = text + strlen(text);
        int depth = 0;
        for (const char *at = end; at-- > text && end[-1] == ')';)
            if ((depth += (*at == ')') - (*at == '(')) == 0)
                return at;
        return end;
    }
};

const char *end_of_type(const char *type)
{
    for (int depth = 0; *type && (depth > 0 || (*type != ',' && *type != ')')); type++)
        depth += (strchr("(<[", *type) != nullptr) - (strchr(")>]", *type) != nullptr);
    return type;
}

bool is_one_of(const char *type, size_t length, const char *words)
{
    char padded[64];
    snprintf(padded, sizeof padded, "|%.*s|", int(length), type);
    return strstr(words, padded) != nullptr;
}

// An enumeration cannot be told from a structure by its name, so either may be any kind but a pointer.
bool type_suits(const char *type, size_t length, char kind)
{
    if (type[length - 1] != '>' && (memchr(type, '*', length) || memchr(type, '&', length)))
        return kind == 'p';
    if (is_one_of(type, length, "|float|double|"))
        return kind == 'f';
    if (is_one_of(type, length,
                  "|bool|char|signed char|unsigned char|short|unsigned short|int|unsigned int|long|"
                  "unsigned long|long long|unsigned long long|"))
        return kind == 'i';
    return kind != 'p';
}

} // namespace

bool symbol_is_named(const char *symbol, const char *name)
{
    Readable readable(symbol);
    size_t before = size_t(readable.parameters() - readable.text), length = strlen(name);
    return before >= length && strncmp(readable.text + before - length, name, length) == 0 &&
           (before == length || strchr(": ", readable.text[before - length - 1]));
}

bool symbol_takes(const char *symbol, const size_t *sizes, size_t size_count, const Argument *arguments,
                  size_t count)
{
    if (sizes && size_count != count)
        return false;
    for (size_t i = 0; sizes && i < count; i++)
        if (sizes[i] != arguments[i].size)
            return false;
    Readable readable(symbol);
    const char *at = readable.parameters();
    if (!*at)
        return true;
    size_t seen = 0;
    for (at++; *at && *at != ')'; seen++) {
        const char *end = end_of_type(at);
        if (seen == count || !type_suits(at, size_t(end - at), arguments[seen].kind))
            return false;
        at = end + strspn(end, ", ");
    }
    return seen == count;
}

void give_up_on_kernel(const char *name, const char *near_miss, const Argument *arguments, size_t count)
{
    if (!near_miss)
        give_up("kernel",
                "%s The exercise launches a kernel named %s, and this file has no __global__ function of "
                "that name.",
                name, name);
    char given[1024] = "";
    for (size_t i = 0; i < count; i++) {
        char kind = arguments[i].kind;
        size_t used = strlen(given);
        if (kind == 'p')
            snprintf(given + used, sizeof given - used, "%spointer", i ? ", " : "");
        else
            snprintf(given + used, sizeof given - used, "%s%zu-byte %s", i ? ", " : "", arguments[i].size,
                     kind == 'i'   ? "integer"
                     : kind == 'f' ? "floating-point number"
                                   : "structure");
    }
    give_up("kernel",
            "%s The exercise launches %s with (%s), but here it is %s. Keep its parameters as they were.",
            name, name, given, Readable(near_miss).text);
}

} // namespace wb::detail
