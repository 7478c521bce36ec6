#include "study/hidden.h"

#include "study/listing.h"

#include <string.h>

enum { FINGERPRINT_LENGTH = 16 };

bool hidden_by_default(const Workspace *workspace, const Exercise *exercise)
{
    return exercise->task != TASK_WRITE && !exercise_is_lab(exercise) &&
           exercise->chapter != workspace->book->chapters->pdata[0];
}

bool hidden_now(const Workspace *workspace, const Exercise *exercise)
{
    return hidden_by_default(workspace, exercise) && !workspace_is_guided(workspace) &&
           !workspace_reached(workspace, exercise, MILESTONE_REVEALED);
}

bool hidden_is_bug(const Finding *finding)
{
    return finding_is_fault(finding) && finding->consequence_of == NO_ROOT &&
           finding->kind != KIND_COMPILE_ERROR && finding->kind != KIND_GOAL_MISSED;
}

int hidden_first_bug(const Verdict *verdict)
{
    for (guint i = 0; verdict && i < verdict->findings.count; i++)
        if (hidden_is_bug(verdict_finding(verdict, i)))
            return (int)i;
    return -1;
}

guint hidden_root(const Verdict *verdict, guint index)
{
    while (verdict_finding(verdict, index)->consequence_of != NO_ROOT)
        index = (guint)verdict_finding(verdict, index)->consequence_of;
    return index;
}

char *hidden_fingerprint(const Verdict *verdict, const Finding *finding)
{
    const char *sides[2] = {"", ""};
    g_autoptr(GPtrArray) listings = g_ptr_array_new_with_free_func((GDestroyNotify)listing_free);
    for (size_t i = 0; i < MIN(finding->site_count, 2); i++) {
        const char *source = verdict_source(verdict, finding->sites[i].file);
        g_ptr_array_add(listings, listing_new(source ? source : ""));
        sides[i] = listing_code(listings->pdata[i], finding->sites[i].line);
    }
    bool swap = strcmp(sides[0], sides[1]) > 0;
    g_autofree char *words = g_strjoin("\n", kind_name(finding->kind), sides[swap], sides[!swap], NULL);
    g_autofree char *hash = g_compute_checksum_for_string(G_CHECKSUM_SHA256, words, -1);
    return g_strndup(hash, FINGERPRINT_LENGTH);
}

static bool is_unfound_bug(const Workspace *workspace, const Exercise *exercise, const Verdict *verdict,
                           const Finding *finding)
{
    g_autofree char *bug = hidden_is_bug(finding) ? hidden_fingerprint(verdict, finding) : NULL;
    return bug && !workspace_has_found(workspace, exercise, bug);
}

bool *hidden_findings(const Workspace *workspace, const Exercise *exercise, const Verdict *verdict)
{
    if (!verdict || !hidden_now(workspace, exercise))
        return NULL;
    guint count = verdict->findings.count;
    g_autofree bool *hidden = g_new0(bool, count);
    bool any = false;
    for (guint i = 0; i < count; i++) {
        hidden[i] = is_unfound_bug(workspace, exercise, verdict, verdict_finding(verdict, i));
        any |= hidden[i];
    }
    for (guint i = 0; i < count; i++) {
        guint root = hidden_root(verdict, i);
        hidden[i] = hidden[root] || verdict_finding(verdict, root)->severity == SEVERITY_NOTE;
    }
    return any ? g_steal_pointer(&hidden) : NULL;
}
