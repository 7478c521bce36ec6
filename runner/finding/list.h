// A list of findings, with the rules for repeats and for root causes. The simulator keeps one for its run,
// and the judge merges those of all runs.
#pragma once
#include "finding/finding.h"

// It owns its findings. A zeroed list is empty.
typedef struct {
    Finding **items;
    size_t count;
} FindingList;

Finding *finding_list_add(FindingList *list, Finding *finding); // takes it and gives it back
void finding_list_clear(FindingList *list);
bool finding_list_has_error(const FindingList *list, KindSet kinds);

// The finding that says the same, or NULL. As a rule that is one of the same kind and severity at the same
// pair of lines.
Finding *finding_list_twin(const FindingList *list, const Finding *finding);

// Adds copies of another run's findings. A repeat raises its twin's count and hazard, and replaces its story
// if it is between threads that are further apart.
void finding_list_merge(FindingList *list, const FindingList *run);

// Makes an error that has no root yet a consequence of `root`, unless that would close a circle.
void finding_list_fold(FindingList *list, Finding *finding, const Finding *root);

// Folds what usually follows from another fault of the same run: see `explains` in list.c.
void finding_list_fold_run(FindingList *list);

// Puts each root fault before its consequences, then `unsupported`, then the notes. A wrong result becomes a
// consequence of the first other fault, and a note that repeats an error is dropped.
void finding_list_sort(FindingList *list);

// Sorts the list for the reader. A race that has its root's cause becomes further sites of that root.
void finding_list_arrange(FindingList *list);

json_t *finding_list_to_json(const FindingList *list);

// Appends an array's findings. False if it is no array, or holds something that is no finding.
bool finding_list_read(FindingList *list, const json_t *json);
