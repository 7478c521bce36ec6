#include "finding/cause.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>

const char *const cause_names[CAUSE_COUNT] = {
    [CAUSE_NONE] = NULL,
#define CAUSE(constant, name, wording) [constant] = (name),
#include "finding/causes.def"
#undef CAUSE
};

static const char *const wordings[CAUSE_COUNT] = {
    [CAUSE_NONE] = "",
#define CAUSE(constant, name, wording) [constant] = (wording),
#include "finding/causes.def"
#undef CAUSE
};

const char *cause_name(CauseId id)
{
    return cause_names[id];
}

CauseId cause_from_name(const char *name)
{
    for (CauseId id = CAUSE_NONE + 1; name && id < CAUSE_COUNT; id++)
        if (strcmp(name, cause_names[id]) == 0)
            return id;
    return CAUSE_NONE;
}

typedef struct {
    char *text;
    size_t length, room;
    bool lacks_fact;
} Sentence;

static void put(Sentence *sentence, const char *text, size_t length)
{
    for (size_t i = 0; i < length && sentence->length + 1 < sentence->room; i++)
        sentence->text[sentence->length++] = text[i];
}

static bool skip(const char **at, const char *word)
{
    bool found = strncmp(*at, word, strlen(word)) == 0;
    if (found)
        *at += strlen(word);
    return found;
}

// Writes the fact whose placeholder is at `*at`, if there is one.
static bool put_fact(Sentence *sentence, const Cause *cause, const char **at)
{
    const struct {
        const char *placeholder, *text;
        const int64_t *number;
    } facts[] = {
        {"{who}", cause->who, NULL},       {"{other}", cause->other, NULL},
        {"{what}", cause->what, NULL},     {"{call}", cause->call, NULL},
        {"{detail}", cause->detail, NULL}, {"{number}", NULL, &cause->number},
        {"{limit}", NULL, &cause->limit},  {"{line}", NULL, &cause->line},
    };
    for (size_t i = 0; i < sizeof facts / sizeof *facts; i++) {
        if (!skip(at, facts[i].placeholder))
            continue;
        char digits[24] = "";
        if (facts[i].number)
            snprintf(digits, sizeof digits, "%" PRId64, *facts[i].number);
        const char *text = facts[i].text ? facts[i].text : digits;
        put(sentence, text, strlen(text));
        sentence->lacks_fact |= facts[i].number ? *facts[i].number == 0 : !facts[i].text;
        return true;
    }
    return false;
}

void cause_spell(const Cause *cause, char *text, size_t room)
{
    Sentence sentence = {text, 0, room, false};
    const char *wording = wordings[cause->id];
    size_t optional_start = 0;
    for (const char *at = wording; *at;) {
        if (skip(&at, "[[")) {
            optional_start = sentence.length;
            sentence.lacks_fact = false;
        } else if (skip(&at, "]]")) {
            sentence.length = sentence.lacks_fact ? optional_start : sentence.length;
        } else if (!put_fact(&sentence, cause, &at)) {
            put(&sentence, at++, 1);
        }
    }
    text[sentence.length] = '\0';
    // "thread 3" begins a sentence with a capital; the name of a CUDA call keeps its spelling.
    if (skip(&wording, "{who}") && strncmp(text, "cuda", strlen("cuda")) != 0)
        text[0] = (char)toupper((unsigned char)text[0]);
}
