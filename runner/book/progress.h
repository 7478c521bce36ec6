// What a workspace remembers of each exercise. Keys that this version does not know are kept as they are.
#pragma once
#include "book/milestone.h"
#include "book/store.h"

typedef struct Progress Progress;

typedef enum {
    FACT_FILE,    // where the learner's copy was put
    FACT_STARTER, // fingerprint of the starter that it was made from
    FACT_PASSED,  // fingerprint of the text that last passed
} Fact;

Progress *progress_new(const char *root);
void progress_free(Progress *progress);

// Takes in the file, if there is one. A damaged one gets a notice and, given a `store`, is set aside.
bool progress_read(Progress *progress, Store *store, GPtrArray *notices, GError **error);
// Writes the file if it would change.
bool progress_write(Progress *progress, Store *store, GError **error);

// NULL stands for none.
const char *progress_get(const Progress *progress, const char *id, Fact fact);
void progress_set(Progress *progress, const char *id, Fact fact, const char *value);

size_t progress_hints(const Progress *progress, const char *id);
void progress_set_hints(Progress *progress, const char *id, size_t count);

bool progress_reached(const Progress *progress, const char *id, Milestone milestone);
void progress_set_reached(Progress *progress, const char *id, Milestone milestone, bool reached);

// `bug` is a finding's fingerprint. Forgetting the bugs keeps the count of those found unaided.
bool progress_has_found(const Progress *progress, const char *id, const char *bug);
void progress_add_found(Progress *progress, const char *id, const char *bug, bool unaided);
void progress_forget_found(Progress *progress, const char *id);
int progress_found_unaided(const Progress *progress, const char *id);

ReviewRecord progress_review(const Progress *progress, const char *id, const char *patch);
void progress_add_review(Progress *progress, const char *id, const char *patch, bool right);
int progress_reviews_answered(const Progress *progress);

bool progress_guided(const Progress *progress);
void progress_set_guided(Progress *progress, bool guided);

// The same for a text with any line ends, so that a checkout on Windows keeps its passes.
char *progress_fingerprint(const char *source, size_t size);
char *progress_fingerprint_file(const char *path); // NULL if it cannot be read
