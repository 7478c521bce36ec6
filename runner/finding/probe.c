#include "finding/probe.h"

#include <stdio.h>
#include <string.h>

void probe_add_ordering(Probe *probe, Ordering ordering)
{
    for (size_t i = 0; i < probe->ordering_count; i++)
        if (probe->by[i].kind == ordering.kind && probe->by[i].line == ordering.line) {
            probe->by[i].later |= ordering.later;
            return;
        }
    if (probe->ordering_count < PROBE_ORDERINGS)
        probe->by[probe->ordering_count++] = ordering;
}

void probe_merge(Probe *probe, const Probe *run)
{
    probe->accesses[0] |= run->accesses[0];
    probe->accesses[1] |= run->accesses[1];
    if (run->relation > probe->relation) {
        probe->relation = run->relation;
        probe->kind = run->kind;
    }
    if (probe->relation == PROBE_NO_ACCESS && probe->accesses[0] && probe->accesses[1])
        probe->relation = PROBE_DISJOINT;
    for (size_t i = 0; i < run->ordering_count; i++)
        probe_add_ordering(probe, run->by[i]);
}

static void append(char *text, size_t room, const char *words)
{
    size_t length = strlen(text);
    snprintf(text + length, room - length, "%s", words);
}

static void append_orderings(const Probe *probe, char *text, size_t room)
{
    static const struct {
        const char *with_line, *without;
    } phrases[] = {
        [ORDERED_BY_BARRIER] = {"the barrier", "a barrier"},
        [ORDERED_BY_WARP_SYNC] = {"the __syncwarp()", "a __syncwarp()"},
        [ORDERED_BY_ACQUIRE] = {"a release and the acquire", "a release and an acquire"},
        [ORDERED_BY_STREAM] = {NULL,
                               "their stream, which finishes each launch or copy before it begins the next"},
        [ORDERED_BY_ASYNC_WAIT] = {NULL, "a wait for the asynchronous operation"},
        [ORDERED_BY_ATOMIC] = {NULL, "an atomic operation that has seen the earlier write"},
        [ORDERED_BY_QUEUEING] = {"the host, which finishes its access before it queues the work",
                                 "the host, which finishes its access before it queues the work"},
        [ORDERED_BY_HOST_WAIT] = {"the wait", "a wait on the host"},
        [ORDERED_BY_EVENT] = {"the wait for an event", "a wait for an event"},
        [ORDERED_BY_DEFAULT_STREAM] = {NULL, "the default stream, which never overlaps a blocking stream"},
        [ORDERED_BY_GRAPH] = {NULL, "the edges of the graph"},
        [ORDERED_BY_THREAD] = {"the start or join of a thread", "the start or join of a thread"},
        [ORDERED_BY_CALL] = {"the call", "a lock or another call on the host"},
    };
    unsigned directions = 0;
    for (size_t i = 0; i < probe->ordering_count; i++)
        directions |= probe->by[i].later;
    for (size_t i = 0; i < probe->ordering_count; i++) {
        const Ordering *by = &probe->by[i];
        char phrase[128];
        if (by->line && phrases[by->kind].with_line)
            snprintf(phrase, sizeof phrase, "%s on line %d", phrases[by->kind].with_line, by->line);
        else
            snprintf(phrase, sizeof phrase, "%s", phrases[by->kind].without);
        append(text, room, i ? " and by " : " by ");
        append(text, room, phrase);
        // In a loop or a second call, each line also runs after the other, and something else orders that.
        if (directions == 3 && (by->later == 1 || by->later == 2)) {
            snprintf(phrase, sizeof phrase, " (when line %d runs after line %d)",
                     probe->lines[by->later == 2], probe->lines[by->later == 1]);
            append(text, room, phrase);
        }
    }
    append(text, room, ".");
}

void probe_spell(const Probe *probe, char *text, size_t room)
{
    // What follows "Lines 8 and 12", and what follows "Line 8" if the two are one.
    static const char *const sentences[][2] = {
        [PROBE_NO_ACCESS] = {"do not read or write shared or global memory.",
                             "does not read or write shared or global memory."},
        [PROBE_DISJOINT] = {"never touch the same element.", "never touches the same element twice."},
        [PROBE_ONLY_READS] =
            {"only read the elements that they both touch, and reads do not race.",
             "only reads the elements that it touches more than once, and reads do not race."},
        [PROBE_SAME_THREAD] = {"touch the same elements. But if one of the two accesses is a write, the same "
                               "thread makes both. A thread cannot race with itself.",
                               "touches some elements twice. But if one of the two accesses is a write, the "
                               "same thread makes both. A thread cannot race with itself."},
        [PROBE_ATOMIC] =
            {"touch the same elements with atomic operations, and those do not race.",
             "touches the same elements from several threads with atomic operations, and those do "
             "not race."},
        [PROBE_ORDERED] = {"touch the same elements, but the accesses are ordered",
                           "touches the same elements more than once, but the accesses are ordered"},
        [PROBE_ACCEPTED] =
            {"touch the same elements in no set order, but in a way that is safe and only gets a note.",
             "touches the same elements in no set order, but in a way that is safe and only gets a note."},
        [PROBE_UNKNOWN] = {"could not be compared in full.", "could not be compared with itself in full."},
        [PROBE_RACE] = {"race.", "races with itself, when different threads run it."},
    };
    const char *const *sentence = sentences[probe->relation];
    bool blames_one = probe->relation == PROBE_NO_ACCESS && probe->accesses[0] != probe->accesses[1];
    if (blames_one || probe->lines[0] == probe->lines[1])
        snprintf(text, room, "Line %d %s", probe->lines[blames_one && probe->accesses[0]], sentence[1]);
    else
        snprintf(text, room, "Lines %d and %d %s", probe->lines[0], probe->lines[1], sentence[0]);
    if (probe->relation == PROBE_ORDERED)
        append_orderings(probe, text, room);
}

json_t *probe_to_json(const Probe *probe)
{
    json_t *by = json_array();
    for (size_t i = 0; i < probe->ordering_count; i++)
        json_array_append_new(by,
                              json_pack("[iii]", probe->by[i].kind, probe->by[i].line, probe->by[i].later));
    return json_pack("{s[ii] s[bb] si si so}", "lines", probe->lines[0], probe->lines[1], "accesses",
                     probe->accesses[0], probe->accesses[1], "relation", probe->relation, "kind", probe->kind,
                     "by", by);
}

bool probe_from_json(Probe *probe, const json_t *json)
{
    int accesses[2] = {0};
    unsigned relation = 0, kind = 0;
    json_t *by = NULL;
    *probe = (Probe){0};
    if (json_unpack((json_t *)json, "{s[ii] s[bb] si si so}", "lines", &probe->lines[0], &probe->lines[1],
                    "accesses", &accesses[0], &accesses[1], "relation", &relation, "kind", &kind, "by",
                    &by) != 0 ||
        relation > PROBE_RACE || kind >= KIND_COUNT)
        return false;
    probe->accesses[0] = accesses[0];
    probe->accesses[1] = accesses[1];
    probe->relation = relation;
    probe->kind = kind;
    for (size_t i = 0; i < json_array_size(by); i++) {
        unsigned how = 0, later = 0;
        int line = 0;
        if (json_unpack(json_array_get(by, i), "[iii]", &how, &line, &later) != 0 || how > ORDERED_BY_CALL)
            return false;
        probe_add_ordering(probe, (Ordering){how, line, later});
    }
    return true;
}
