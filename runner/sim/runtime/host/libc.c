// Library calls that touch the program's memory without being instrumented. link-flags sends them here.
#include "sim/runtime/allocations.h"
#include "sim/runtime/downloads.h"
#include "sim/runtime/heap.h"
#include "sim/runtime/host/access.h"
#include "sim/runtime/pageable.h"
#include "sim/runtime/scheduler.h"
#include "sim/runtime/stack.h"

#include <fcntl.h>
#include <malloc.h>
#include <poll.h>
#include <printf.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { BYTES_PER_STEP = 64, MAX_PRINTF_ARGUMENTS = 32 };

// Whether the range needs a closer look.
static bool enter(const void *address, size_t size, uintptr_t caller)
{
    if (!this_thread || size == 0 || size > PTRDIFF_MAX)
        return false;
    hot.trail += (uintptr_t)address;
    scheduler_charge(1 + (int64_t)(size / BYTES_PER_STEP), caller);
    return hot.always | watch_bits_in((uintptr_t)address, size);
}

static void reads(const void *address, size_t size, uintptr_t caller)
{
    if (enter(address, size, caller))
        host_access((uintptr_t)address, size, HOST_MOVE, caller);
}

static void writes(const void *address, size_t size, uintptr_t caller)
{
    if (enter(address, size, caller))
        host_access((uintptr_t)address, size, HOST_WRITE, caller);
}

// Text and compared bytes have no padding at their start, so that much must be defined.
static void uses(const void *address, size_t size, uintptr_t caller)
{
    if (!enter(address, size, caller))
        return;
    host_access((uintptr_t)address, 1, HOST_READ, caller);
    host_access((uintptr_t)address, size, HOST_MOVE, caller);
}

// The length with the terminator. Unwritten pinned memory has none, so stay within the allocation.
static size_t text_size(const char *text, size_t most)
{
    const Allocation *allocation =
        watch_bits((uintptr_t)text) & WATCH_VISIBLE ? memory_find((uintptr_t)text) : NULL;
    if (allocation && address_is_in_arena((uintptr_t)text) &&
        allocation->address + allocation->size - (uintptr_t)text < most)
        most = allocation->address + allocation->size - (uintptr_t)text;
    size_t length = strnlen(text, most);
    return length < most ? length + 1 : most;
}

static void uses_text(const char *text, size_t most, uintptr_t caller)
{
    if (text)
        uses(text, text_size(text, most), caller);
}

static void *move(void *to, const void *from, size_t size, uintptr_t caller)
{
    bool reads_watched = enter(from, size, caller), writes_watched = enter(to, size, caller);
    if (!reads_watched && !writes_watched)
        return memmove(to, from, size);
    host_move(to, from, size, caller);
    return to;
}

EXPORT void *__wrap_memcpy(void *to, const void *from, size_t size)
{
    return move(to, from, size, CALLER);
}

EXPORT void *__wrap_memset(void *to, int value, size_t size)
{
    writes(to, size, CALLER);
    return memset(to, value, size);
}

SAME_AS(__wrap_memmove, __wrap_memcpy);
SAME_AS(__wrap___memcpy_chk, __wrap_memcpy);
SAME_AS(__wrap___memmove_chk, __wrap_memcpy);
SAME_AS(__wrap___memset_chk, __wrap_memset);
SAME_AS(__tsan_memcpy, __wrap_memcpy);
SAME_AS(__tsan_memmove, __wrap_memcpy);
SAME_AS(__tsan_memset, __wrap_memset);

EXPORT void __wrap_bzero(void *to, size_t size)
{
    writes(to, size, CALLER);
    memset(to, 0, size);
}

EXPORT int __wrap_memcmp(const void *a, const void *b, size_t size)
{
    uses(a, size, CALLER);
    uses(b, size, CALLER);
    int order = memcmp(a, b, size);
    // The first bytes that differ decide, so they must be defined, wherever they lie.
    if (order && (watch_bits_in((uintptr_t)a, size) | watch_bits_in((uintptr_t)b, size))) {
        const char *left = a, *right = b;
        while (*left == *right)
            left++, right++;
        uses(left, 1, CALLER);
        uses(right, 1, CALLER);
    }
    return order;
}

EXPORT void *__wrap_memchr(const void *bytes, int wanted, size_t size)
{
    const char *found = memchr(bytes, wanted, size);
    uses(bytes, found ? (size_t)(found - (const char *)bytes) + 1 : size, CALLER);
    return (void *)found;
}

EXPORT size_t __wrap_strlen(const char *text)
{
    uses_text(text, SIZE_MAX, CALLER);
    return strlen(text);
}

static char *copy_text(char *to, const char *from, uintptr_t caller)
{
    uses_text(from, SIZE_MAX, caller);
    return move(to, from, strlen(from) + 1, caller);
}

EXPORT char *__wrap_strcpy(char *to, const char *from)
{
    return copy_text(to, from, CALLER);
}

EXPORT char *__wrap_strcat(char *to, const char *from)
{
    uses_text(to, SIZE_MAX, CALLER);
    copy_text(to + strlen(to), from, CALLER);
    return to;
}

EXPORT char *__wrap_strncpy(char *to, const char *from, size_t size)
{
    uses_text(from, size, CALLER);
    writes(to, size, CALLER);
    return strncpy(to, from, size);
}

static int compare_text(const char *a, const char *b, size_t most, uintptr_t caller)
{
    size_t same = 0;
    while (same < most && a[same] && a[same] == b[same])
        same++;
    uses(a, same + (same < most), caller);
    uses(b, same + (same < most), caller);
    return strncmp(a, b, most);
}

EXPORT int __wrap_strcmp(const char *a, const char *b)
{
    return compare_text(a, b, PTRDIFF_MAX, CALLER);
}

EXPORT int __wrap_strncmp(const char *a, const char *b, size_t most)
{
    return compare_text(a, b, most, CALLER);
}

EXPORT void __wrap_qsort(void *items, size_t count, size_t size, int (*compare)(const void *, const void *))
{
    uses(items, count * size, CALLER);
    writes(items, count * size, CALLER);
    qsort(items, count, size, compare);
}

EXPORT size_t __wrap_fread(void *to, size_t size, size_t count, FILE *file)
{
    size_t got = fread(to, size, count, file);
    writes(to, got * size, CALLER);
    return got;
}

EXPORT size_t __wrap_fwrite(const void *from, size_t size, size_t count, FILE *file)
{
    reads(from, size * count, CALLER);
    return fwrite(from, size, count, file);
}

EXPORT char *__wrap_fgets(char *to, int size, FILE *file)
{
    char *line = fgets(to, size, file);
    if (line)
        writes(to, strlen(to) + 1, CALLER);
    return line;
}

EXPORT int __wrap_fputs(const char *text, FILE *file)
{
    uses_text(text, SIZE_MAX, CALLER);
    return fputs(text, file);
}

EXPORT int __wrap_puts(const char *text)
{
    uses_text(text, SIZE_MAX, CALLER);
    return puts(text);
}

// A pipe or an eventfd between the program's threads orders them. All are taken as one.
static Clock *piped;

static bool joins_threads(int descriptor)
{
    struct stat status;
    return this_thread && host_is_concurrent && descriptor > STDERR_FILENO &&
           fstat(descriptor, &status) == 0 && !S_ISREG(status.st_mode) && !S_ISCHR(status.st_mode);
}

// The writer may be a thread or a host function that has yet to get its turn.
static void await_input(int descriptor, uintptr_t caller)
{
    enum { TURNS_GIVEN = 10000 }; // after these it is taken to be another process
    struct pollfd wanted = {descriptor, POLLIN, 0};
    bool blocks = !(fcntl(descriptor, F_GETFL) & O_NONBLOCK);
    for (unsigned turn = 0; turn < (blocks ? TURNS_GIVEN : 1) && poll(&wanted, 1, 0) == 0; turn++)
        scheduler_poll(POLL_CALL, caller);
    agent_acquire(running->agent, piped);
}

EXPORT ssize_t __wrap_read(int descriptor, void *to, size_t size)
{
    if (joins_threads(descriptor))
        await_input(descriptor, CALLER);
    ssize_t got = read(descriptor, to, size);
    if (got > 0)
        writes(to, (size_t)got, CALLER);
    return got;
}

EXPORT ssize_t __wrap_write(int descriptor, const void *from, size_t size)
{
    reads(from, size, CALLER);
    if (joins_threads(descriptor))
        thread_release_into(&piped);
    return write(descriptor, from, size);
}

EXPORT ssize_t __wrap_pread(int descriptor, void *to, size_t size, off_t offset)
{
    ssize_t got = pread(descriptor, to, size, offset);
    if (got > 0)
        writes(to, (size_t)got, CALLER);
    return got;
}

EXPORT ssize_t __wrap_pwrite(int descriptor, const void *from, size_t size, off_t offset)
{
    reads(from, size, CALLER);
    return pwrite(descriptor, from, size, offset);
}

// A precision may stop a string short of its terminator, so then only its start is certain to be read.
static void uses_printed_text(const char *format, va_list arguments, uintptr_t caller)
{
    int types[MAX_PRINTF_ARGUMENTS];
    size_t count = strchr(format, 's') ? parse_printf_format(format, COUNT_OF(types), types) : 0;
    size_t most = strstr(format, "%.") ? 1 : SIZE_MAX;
    va_list rest;
    va_copy(rest, arguments);
    for (size_t i = 0; i < count && i < COUNT_OF(types); i++) {
        if (types[i] == PA_STRING)
            uses_text(va_arg(rest, const char *), most, caller);
        else if (types[i] == (PA_DOUBLE | PA_FLAG_LONG_DOUBLE))
            break;
        else if (types[i] == PA_DOUBLE)
            (void)va_arg(rest, double);
        else
            (void)va_arg(rest, long);
    }
    va_end(rest);
}

EXPORT int __wrap_printf(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    uses_printed_text(format, arguments, CALLER);
    int length = vprintf(format, arguments);
    va_end(arguments);
    return length;
}

EXPORT int __wrap_fprintf(FILE *file, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    uses_printed_text(format, arguments, CALLER);
    int length = vfprintf(file, format, arguments);
    va_end(arguments);
    return length;
}

static int print_into(char *to, size_t room, const char *format, va_list arguments, uintptr_t caller)
{
    uses_printed_text(format, arguments, caller);
    int length = room == SIZE_MAX ? vsprintf(to, format, arguments) : vsnprintf(to, room, format, arguments);
    if (length >= 0)
        writes(to, (size_t)length < room ? (size_t)length + 1 : room, caller);
    return length;
}

EXPORT int __wrap_sprintf(char *to, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    int length = print_into(to, SIZE_MAX, format, arguments, CALLER);
    va_end(arguments);
    return length;
}

EXPORT int __wrap_snprintf(char *to, size_t room, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    int length = print_into(to, room, format, arguments, CALLER);
    va_end(arguments);
    return length;
}

// std::ostream::write
EXPORT void *__wrap__ZNSo5writeEPKcl(void *stream, const char *from, long size)
{
    static void *(*real)(void *, const char *, long);
    reads(from, (size_t)size, CALLER);
    return FIND_HIDDEN(real, "_ZNSo5writeEPKcl")(stream, from, size);
}

// std::istream::read
EXPORT void *__wrap__ZNSi4readEPcl(void *stream, char *to, long size)
{
    static void *(*real)(void *, char *, long);
    FIND_HIDDEN(real, "_ZNSi4readEPcl")(stream, to, size);
    long got = ((const long *)stream)[1]; // gcount, which follows the virtual table
    writes(to, (size_t)got, CALLER);
    return stream;
}

// operator<<(std::ostream &, const char *)
EXPORT void *__wrap__ZStlsISt11char_traitsIcEERSt13basic_ostreamIcT_ES5_PKc(void *stream, const char *text)
{
    static void *(*real)(void *, const char *);
    uses_text(text, SIZE_MAX, CALLER);
    return FIND_HIDDEN(real, "_ZStlsISt11char_traitsIcEERSt13basic_ostreamIcT_ES5_PKc")(stream, text);
}

// The linker defines these, at the two ends of this library's code.
extern const char __ehdr_start[] __attribute__((visibility("hidden"))),
    __etext[] __attribute__((visibility("hidden")));

// The simulator's own memory is not watched, and the checker must not be entered from inside itself.
static bool is_called_by_simulator(uintptr_t caller)
{
    return caller >= (uintptr_t)__ehdr_start && caller < (uintptr_t)__etext;
}

static void forget_block(void *block, const char *call, uintptr_t caller)
{
    uintptr_t address = (uintptr_t)block;
    if (!block || !this_thread || is_called_by_simulator(caller))
        return;
    if (address_is_on_device(address) || address_is_in_arena(address))
        allocation_report_wrong_free(address, call, stack_site(caller));
    heap_forget(address);
    size_t size = malloc_usable_size(block);
    uint8_t watched = watch_bits_in(address, size);
    if (watched & WATCH_DOWNLOAD_WRITE)
        downloads_overwrite(address, size);
    if (watched & WATCH_PAGEABLE)
        pageable_free(address, size, caller);
    if (watched & WATCH_VISIBLE)
        allocation_note_host_free(address, size, caller);
}

void __libc_free(void *block);

// These two replace libc's for the whole process, since `delete` calls them from within libstdc++.
EXPORT void free(void *block)
{
    forget_block(block, "free or delete", CALLER);
    __libc_free(block);
}

void *__libc_realloc(void *block, size_t size);

EXPORT void *realloc(void *block, size_t size)
{
    forget_block(block, "realloc", CALLER);
    return __libc_realloc(block, size);
}
