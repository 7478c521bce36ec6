#include "finding/list.h"

#include <stdlib.h>
#include <string.h>

Finding *finding_list_add(FindingList *list, Finding *finding)
{
    Finding **items = reallocarray(list->items, list->count + 1, sizeof(Finding *));
    if (!items)
        abort();
    list->items = items;
    return items[list->count++] = finding;
}

void finding_list_clear(FindingList *list)
{
    for (size_t i = 0; i < list->count; i++)
        finding_free(list->items[i]);
    free(list->items);
    *list = (FindingList){0};
}

bool finding_list_has_error(const FindingList *list, KindSet kinds)
{
    for (size_t i = 0; i < list->count; i++)
        if (list->items[i]->severity == SEVERITY_ERROR && KIND_BIT(list->items[i]->kind) & kinds)
            return true;
    return false;
}

static const FindingSite *anchor(const Finding *finding, size_t side)
{
    static const FindingSite nowhere;
    if (finding->anchors)
        return &finding->anchors[side];
    return finding->site_count ? &finding->sites[side < finding->site_count ? side : 0] : &nowhere;
}

static bool same_line(const FindingSite *a, const FindingSite *b)
{
    return a->line == b->line && (a->file && b->file ? strcmp(a->file, b->file) == 0 : a->file == b->file);
}

// Whether the two say the same, whatever their severity.
static bool same_fault(const Finding *a, const Finding *b)
{
    if (a->kind != b->kind)
        return false;
    if (a->kind == KIND_WRONG_RESULT || a->kind == KIND_LIMIT)
        return true;
    if (a->goal || b->goal)
        return a->goal && b->goal && strcmp(a->goal->measure, b->goal->measure) == 0;
    bool told_by_message = a->site_count == 0 || a->kind == KIND_COMPILE_ERROR || a->kind == KIND_UNSUPPORTED;
    if (told_by_message && !a->anchors && strcmp(a->message, b->message) != 0)
        return false;
    return (same_line(anchor(a, 0), anchor(b, 0)) && same_line(anchor(a, 1), anchor(b, 1))) ||
           (same_line(anchor(a, 0), anchor(b, 1)) && same_line(anchor(a, 1), anchor(b, 0)));
}

static Finding *twin_with(const FindingList *list, const Finding *finding, Severity severity)
{
    for (size_t i = 0; i < list->count; i++)
        if (list->items[i]->severity == severity && same_fault(list->items[i], finding))
            return list->items[i];
    return NULL;
}

Finding *finding_list_twin(const FindingList *list, const Finding *finding)
{
    return twin_with(list, finding, finding->severity);
}

static const Finding *root_of(const FindingList *list, const Finding *finding)
{
    while (finding->consequence_of != NO_ROOT)
        finding = list->items[finding->consequence_of];
    return finding;
}

void finding_list_fold(FindingList *list, Finding *finding, const Finding *root)
{
    if (finding->severity != SEVERITY_ERROR || root->severity != SEVERITY_ERROR ||
        finding->consequence_of != NO_ROOT || root_of(list, root) == finding)
        return;
    for (size_t i = 0; i < list->count; i++)
        if (list->items[i] == root)
            finding->consequence_of = (int)i;
}

void finding_list_merge(FindingList *list, const FindingList *run)
{
    for (size_t i = 0; i < run->count; i++) {
        const Finding *finding = run->items[i];
        Finding *twin = finding_list_twin(list, finding);
        if (!twin) {
            finding_list_add(list, finding_copy(finding))->consequence_of = NO_ROOT;
            continue;
        }
        bool one_order = twin->one_order && finding->one_order;
        if (finding->between > twin->between)
            finding_take_story(twin, finding_copy(finding));
        twin->one_order = one_order;
        twin->hazard |= finding->hazard;
        if (finding->count > twin->count)
            twin->count = finding->count;
    }
    // What any run explains is a consequence.
    for (size_t i = 0; i < run->count; i++) {
        const Finding *finding = run->items[i];
        if (finding->consequence_of == NO_ROOT)
            continue;
        Finding *twin = finding_list_twin(list, finding);
        const Finding *root = finding_list_twin(list, run->items[finding->consequence_of]);
        if (twin && root)
            finding_list_fold(list, twin, root);
    }
}

static bool explains(const Finding *root, const Finding *finding, bool root_came_first)
{
    bool same_subject = finding->subject && root->subject == finding->subject;
    bool is_bad_access = root->kind == KIND_USE_AFTER_FREE || root->kind == KIND_OUT_OF_BOUNDS;
    switch (finding->kind) {
    case KIND_UNINITIALIZED_READ:
        return (same_subject && (finding_is_race(root) || is_bad_access)) ||
               (root_came_first && root->kind == KIND_API_ERROR);
    case KIND_SHARED_RACE:
    case KIND_GLOBAL_RACE: // an index that is too large first runs into its neighbours' elements
        return same_subject && root->kind == KIND_OUT_OF_BOUNDS && finding->cause_id == CAUSE_SAME_ELEMENT &&
               same_line(anchor(root, 0), anchor(finding, 0));
    case KIND_HOST_RACE:
        return root_came_first && root->kind == finding->kind && root->cause_id == finding->cause_id &&
               finding->cause_id == CAUSE_PAGEABLE_DOWNLOAD_NOT_AWAITED &&
               same_line(anchor(root, 0), anchor(finding, 0));
    case KIND_DEADLOCK:
        return same_subject && finding_is_race(root) && root->cause_id == CAUSE_MISSING_BARRIER;
    case KIND_API_ERROR:
        return same_subject && is_bad_access;
    case KIND_LIMIT:
    case KIND_CRASH:
        return root_came_first && finding_is_fault(root);
    default:
        return false;
    }
}

void finding_list_fold_run(FindingList *list)
{
    for (size_t i = 0; i < list->count; i++)
        for (size_t j = 0; j < list->count; j++)
            if (explains(list->items[j], list->items[i], j < i))
                finding_list_fold(list, list->items[i], list->items[j]);
}

static void fold_wrong_results(FindingList *list)
{
    for (size_t r = 0; r < list->count; r++) {
        const Finding *root = list->items[r];
        if (!finding_is_fault(root) || root->consequence_of != NO_ROOT || root->kind == KIND_WRONG_RESULT ||
            root->kind == KIND_GOAL_MISSED)
            continue;
        for (size_t i = 0; i < list->count; i++)
            if (list->items[i]->kind == KIND_WRONG_RESULT)
                finding_list_fold(list, list->items[i], root);
        return;
    }
}

static int rank_of(const Finding *finding)
{
    return finding_is_fault(finding) ? 0 : finding->severity == SEVERITY_ERROR ? 1 : 2;
}

static void add_family(FindingList *arranged, const FindingList *list, Finding *root)
{
    finding_list_add(arranged, root);
    for (size_t i = 0; i < list->count; i++)
        if (list->items[i] != root && root_of(list, list->items[i]) == root)
            finding_list_add(arranged, list->items[i]);
}

static void drop_repeating_notes(FindingList *list)
{
    size_t kept = 0;
    for (size_t i = 0; i < list->count; i++) {
        Finding *finding = list->items[i];
        const FindingList earlier = {list->items, kept};
        if (finding->severity == SEVERITY_NOTE && twin_with(&earlier, finding, SEVERITY_ERROR))
            finding_free(finding);
        else
            list->items[kept++] = finding;
    }
    list->count = kept;
}

void finding_list_sort(FindingList *list)
{
    fold_wrong_results(list);
    FindingList arranged = {0};
    for (int rank = 0; rank <= 2; rank++)
        for (size_t i = 0; i < list->count; i++)
            if (list->items[i]->consequence_of == NO_ROOT && rank_of(list->items[i]) == rank)
                add_family(&arranged, list, list->items[i]);
    for (size_t i = 0, root = 0; i < arranged.count; i++) {
        if (arranged.items[i]->consequence_of == NO_ROOT)
            root = i;
        else
            arranged.items[i]->consequence_of = (int)root;
    }
    free(list->items);
    *list = arranged;
    drop_repeating_notes(list);
}

static bool cites_line(const Finding *finding, const FindingSite *site)
{
    for (size_t i = 0; i < finding->site_count; i++)
        if (same_line(&finding->sites[i], site))
            return true;
    return false;
}

static void absorb(Finding *root, const Finding *race)
{
    root->count += race->count;
    root->hazard |= race->hazard;
    for (const FindingParty *party = race->parties; party < race->parties + race->party_count; party++)
        if (party->site && !cites_line(root, party->site))
            finding_cite(root, party->site->file, party->site->line, party->site->column)->label =
                "races for the same reason";
}

void finding_list_arrange(FindingList *list)
{
    finding_list_sort(list);
    size_t kept = 0, root = 0;
    for (size_t i = 0; i < list->count; i++) {
        Finding *finding = list->items[i];
        if (finding->consequence_of == NO_ROOT) {
            root = kept;
        } else if (finding->between != SPAN_NONE && finding->kind == list->items[root]->kind &&
                   finding->cause_id == list->items[root]->cause_id) {
            absorb(list->items[root], finding);
            finding_free(finding);
            continue;
        } else {
            finding->consequence_of = (int)root;
        }
        list->items[kept++] = finding;
    }
    list->count = kept;
}

json_t *finding_list_to_json(const FindingList *list)
{
    json_t *json = json_array();
    for (size_t i = 0; i < list->count; i++)
        json_array_append_new(json, finding_to_json(list->items[i]));
    return json;
}

bool finding_list_read(FindingList *list, const json_t *json)
{
    size_t first = list->count;
    for (size_t i = 0; i < json_array_size(json); i++) {
        Finding *finding = finding_from_json(json_array_get(json, i));
        if (!finding)
            return false;
        // A root comes before its consequences, which also rules out circles.
        int root = finding->consequence_of;
        finding->consequence_of = NO_ROOT;
        finding_list_add(list, finding);
        if (root != NO_ROOT && (size_t)root < i)
            finding_list_fold(list, finding, list->items[first + (size_t)root]);
    }
    return json_is_array(json);
}
