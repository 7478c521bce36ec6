#include "finding/finding.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { LONGEST_CAUSE = 1024 };

const char *const budget_names[BUDGET_COUNT] = {NULL,     "instructions", "host-steps",
                                                "memory", "threads",      "seconds"};

typedef struct FindingChunk {
    struct FindingChunk *next;
    max_align_t bytes[];
} FindingChunk;

static void *zeroed(size_t size)
{
    void *memory = calloc(1, size);
    if (!memory)
        abort();
    return memory;
}

Finding *finding_create(FindingKind kind, Severity severity)
{
    Finding *finding = zeroed(sizeof *finding);
    *finding =
        (Finding){.kind = kind, .severity = severity, .message = "", .count = 1, .consequence_of = NO_ROOT};
    return finding;
}

Finding *finding_error(FindingKind kind, const char *format, ...)
{
    Finding *finding = finding_create(kind, SEVERITY_ERROR);
    va_list arguments;
    va_start(arguments, format);
    finding->message = finding_vtext(finding, format, arguments);
    va_end(arguments);
    return finding;
}

Finding *finding_copy(const Finding *finding)
{
    json_auto_t *json = finding_to_json(finding);
    return finding_from_json(json);
}

void finding_free(Finding *finding)
{
    if (!finding)
        return;
    for (FindingChunk *chunk = finding->memory, *next = NULL; chunk; chunk = next) {
        next = chunk->next;
        free(chunk);
    }
    json_decref(finding->witness);
    free(finding);
}

void *finding_allocate(Finding *finding, size_t size)
{
    FindingChunk *chunk = zeroed(sizeof *chunk + size);
    chunk->next = finding->memory;
    finding->memory = chunk;
    return chunk->bytes;
}

const char *finding_vtext(Finding *finding, const char *format, va_list arguments)
{
    va_list again;
    va_copy(again, arguments);
    size_t size = (size_t)vsnprintf(NULL, 0, format, again) + 1;
    va_end(again);
    char *text = finding_allocate(finding, size);
    vsnprintf(text, size, format, arguments);
    return text;
}

const char *finding_text(Finding *finding, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const char *text = finding_vtext(finding, format, arguments);
    va_end(arguments);
    return text;
}

// A list's room is the power of two at or above its count.
void *finding_extend(Finding *finding, void *items, size_t count, size_t item_size)
{
    if (count & (count - 1)) {
        memset((char *)items + count * item_size, 0, item_size);
        return items;
    }
    void *larger = finding_allocate(finding, (count ? 2 * count : 1) * item_size);
    return count ? memcpy(larger, items, count * item_size) : larger;
}

void finding_set_message(Finding *finding, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    finding->message = finding_vtext(finding, format, arguments);
    va_end(arguments);
}

void finding_set_cause(Finding *finding, Cause cause)
{
    char text[LONGEST_CAUSE];
    cause_spell(&cause, text, sizeof text);
    finding->cause_id = cause.id;
    finding->cause = cause.id == CAUSE_NONE ? NULL : finding_text(finding, "%s", text);
}

FindingSite *finding_cite(Finding *finding, const char *file, int line, int column)
{
    FindingSite *site = FINDING_APPEND(finding, finding->sites, finding->site_count);
    *site = (FindingSite){.file = finding_text(finding, "%s", file), .line = line, .column = column};
    return site;
}

void finding_take_story(Finding *finding, Finding *story)
{
    const Finding counted = *finding;
    FindingChunk **end = &story->memory;
    while (*end)
        end = &(*end)->next;
    *end = counted.memory;
    json_decref(counted.witness);
    *finding = *story;
    free(story);
    finding->count = counted.count;
    finding->consequence_of = counted.consequence_of;
    finding->hazard = counted.hazard;
    finding->anchors = counted.anchors;
    finding->subject = counted.subject;
    finding->steers = counted.steers;
}

bool finding_is_fault(const Finding *finding)
{
    return finding->severity == SEVERITY_ERROR && finding->kind != KIND_UNSUPPORTED;
}

bool finding_is_race(const Finding *finding)
{
    return finding->severity == SEVERITY_ERROR && KIND_BIT(finding->kind) & RACE_KINDS;
}
