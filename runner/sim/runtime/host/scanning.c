// Formatted input stores through the program's pointers, from inside libc and libstdc++.
#include "sim/runtime/host/access.h"
#include "sim/runtime/scheduler.h"
#include "sim/runtime/stack.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

static void stores(const void *address, size_t size, uintptr_t caller)
{
    if (this_thread && (hot.always | watch_bits_in((uintptr_t)address, size)))
        host_access((uintptr_t)address, size, HOST_WRITE, caller);
}

// What a conversion stores at least. `length` is its modifier, such as "ll".
static size_t stored_size(const char *length, char conversion, const char *target)
{
    if (strchr("s[", conversion))
        return length[0] == 'm' || length[0] == 'l' ? 1 : strlen(target) + 1;
    if (strchr("cCS", conversion))
        return 1;
    if (length[0] == 'h')
        return length[1] == 'h' ? sizeof(char) : sizeof(short);
    return strchr("lLqjztp", length[0]) ? sizeof(long) : sizeof(int);
}

// conversion = "%" "*"? WIDTH? LENGTH? (LETTER | "[" "^"? "]"? ... "]")
static void note_conversions(const char *format, int count, va_list targets, uintptr_t caller)
{
    for (const char *at = format; count > 0 && (at = strchr(at, '%')); at++) {
        bool assigns = at[1] != '*' && at[1] != '%';
        const char *length = at + 1 + strspn(at + 1, "*'0123456789");
        at = length + strspn(length, "hlLqjztm");
        if (!*at || *at == '$')
            return;
        if (assigns) {
            const char *target = va_arg(targets, const char *);
            stores(target, stored_size(length, *at, target), caller);
            count -= *at != 'n';
        }
        if (*at == '[' && !(at = strchr(at + 2 + (at[1] == '^'), ']')))
            return;
    }
}

static int scan(FILE *file, const char *text, const char *format, va_list targets, uintptr_t caller)
{
    va_list again;
    va_copy(again, targets);
    int count = file ? vfscanf(file, format, targets) : vsscanf(text, format, targets);
    note_conversions(format, count, again, caller);
    va_end(again);
    return count;
}

#define SCAN_FROM(file, text)                                                                                \
    va_list targets;                                                                                         \
    va_start(targets, format);                                                                               \
    int count = scan(file, text, format, targets, CALLER);                                                   \
    va_end(targets);                                                                                         \
    return count

EXPORT int __wrap___isoc99_scanf(const char *format, ...)
{
    SCAN_FROM(stdin, NULL);
}

EXPORT int __wrap___isoc99_fscanf(FILE *file, const char *format, ...)
{
    SCAN_FROM(file, NULL);
}

EXPORT int __wrap___isoc99_sscanf(const char *text, const char *format, ...)
{
    SCAN_FROM(NULL, text);
}

// Their names from glibc 2.38 on.
SAME_AS(__wrap___isoc23_scanf, __wrap___isoc99_scanf);
SAME_AS(__wrap___isoc23_fscanf, __wrap___isoc99_fscanf);
SAME_AS(__wrap___isoc23_sscanf, __wrap___isoc99_sscanf);

// std::istream::operator>>(Type &), by the letter that stands for the type
#define WRAP_EXTRACTION(letter, Type)                                                                        \
    EXPORT void *__wrap__ZNSirsER##letter(void *stream, void *target)                                        \
    {                                                                                                        \
        static void *(*real)(void *, void *);                                                                \
        stores(target, sizeof(Type), CALLER);                                                                \
        return FIND_HIDDEN(real, "_ZNSirsER" #letter)(stream, target);                                       \
    }

WRAP_EXTRACTION(i, int)
WRAP_EXTRACTION(j, unsigned)
WRAP_EXTRACTION(l, long)
WRAP_EXTRACTION(m, unsigned long)
WRAP_EXTRACTION(x, long long)
WRAP_EXTRACTION(y, unsigned long long)
WRAP_EXTRACTION(f, float)
WRAP_EXTRACTION(d, double)
