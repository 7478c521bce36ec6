// Holds an exercise to its own claims, for its author: the starter fails for exactly the stated reasons, the
// right answers pass on several seeds, and each wrong one fails as stated.
#pragma once
#include "judge/base/support.h"
#include "judge/judge.h"

typedef enum { ROLE_STARTER, ROLE_RIGHT, ROLE_WRONG } Role;

// One answer, judged once.
typedef struct {
    Role role;
    char *name;
    guint32 seed;
    KindSet fails_with;
    char **causes; // the cause ids stated for it
    bool is_model;
    Verdict *verdict; // NULL if it could not be read
    char *complaint;  // NULL if it is as claimed
} Claim;

typedef struct {
    const Exercise *exercise;
    GArray *claims;  // the starter first, unless it is left out
    char *complaint; // about the exercise as a whole, or NULL
} Verification;

typedef struct {
    int seeds; // for each right answer; only the first goes to the GPU
    int jobs;
    const char *answer; // the name of the only answer to try, which may be "starter"; or NULL for all
    // Called in the exercises' order, on the caller's thread. The verification is only lent.
    void (*on_verification)(const Verification *verification, void *data);
    void *data;
} VerifyOptions;

void verify_exercises(Judge *judge, const GPtrArray *exercises, const VerifyOptions *options);

bool verification_holds(const Verification *verification);
const char *role_name(Role role);

// The kinds of a verdict's errors, as a list for people.
char *error_kinds_text(const Verdict *verdict, bool roots_only);
// The ids of those errors' causes, each once.
Words *error_causes(const Verdict *verdict, bool roots_only);
