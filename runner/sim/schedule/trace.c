#include "sim/schedule/trace.h"

#include "sim/base/support.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

// A script travels in the environment, where a variable holds at most 128 KiB.
enum { MOST_ANSWERS = 6000 };

typedef struct {
    uint64_t number;
    uint32_t answer;
} Answer;

typedef struct {
    uint64_t length;
    LIST(Answer) unusual;
} Trace;

static Trace script, recorded;
static size_t script_position;

void trace_load_script(const char *text)
{
    char *at = NULL;
    script.length = strtoull(text, &at, 10);
    while (*at == ' ') {
        Answer answer = {strtoull(at, &at, 10), 0};
        if (*at != ':')
            break;
        answer.answer = strtoul(at + 1, &at, 10);
        *LIST_ADD(script.unusual) = answer;
    }
}

bool trace_is_scripted(void)
{
    return recorded.length < script.length;
}

// A program that reads a real clock or file may not repeat itself, so an answer may not fit.
uint32_t trace_scripted_answer(const Candidates *candidates)
{
    if (script_position == script.unusual.count ||
        script.unusual.items[script_position].number != recorded.length)
        return candidates->usual;
    uint32_t answer = script.unusual.items[script_position++].answer;
    return answer < candidates->count ? answer : candidates->usual;
}

void trace_record(uint32_t answer, uint32_t usual)
{
    if (answer != usual && recorded.unusual.count <= MOST_ANSWERS)
        *LIST_ADD(recorded.unusual) = (Answer){recorded.length, answer};
    recorded.length++;
}

uint64_t trace_length(void)
{
    return recorded.length;
}

static size_t answers_before(uint64_t length)
{
    size_t count = recorded.unusual.count;
    while (count && recorded.unusual.items[count - 1].number >= length)
        count--;
    return count;
}

void trace_rewind(uint64_t length)
{
    recorded.unusual.count = answers_before(length);
    recorded.length = length;
}

static char *spell(uint64_t length, const Answer *last)
{
    size_t count = answers_before(length), size = 0;
    if (count > MOST_ANSWERS)
        return NULL;
    char *text = NULL;
    FILE *out = open_memstream(&text, &size);
    if (!out)
        return NULL;
    fprintf(out, "%" PRIu64, length + (last != NULL));
    for (size_t i = 0; i < count + (last != NULL); i++) {
        const Answer *answer = i < count ? &recorded.unusual.items[i] : last;
        fprintf(out, " %" PRIu64 ":%" PRIu32, answer->number, answer->answer);
    }
    fclose(out);
    return text;
}

char *trace_text(uint64_t length)
{
    return spell(length, NULL);
}

char *trace_text_with(uint64_t length, uint32_t answer)
{
    return spell(length, &(Answer){length, answer});
}
