// Holds an exercise to its own claims, for its author: the starter fails for exactly the stated reasons, the
// right answers pass on several seeds, and each wrong one fails as stated.
#pragma once
#include "judge/judge.h"
#include "judge/support.h"

typedef enum { ROLE_STARTER, ROLE_RIGHT, ROLE_WRONG } Role;

// One answer, judged once.
typedef struct {
    Role role;
    char *name;
    guint32 seed;
    Verdict *verdict; // NULL if it could not be read
    char *complaint;  // NULL if it is as claimed
} Claim;

typedef struct {
    const Exercise *exercise;
    GArray *claims;  // the starter first
    char *complaint; // about the exercise as a whole, or NULL
} Proof;

typedef struct {
    int seeds; // for each right answer; only the first goes to the GPU
    int jobs;
    // Called in the exercises' order, on the caller's thread. The proof is only lent.
    void (*on_proof)(const Proof *proof, void *data);
    void *data;
} ProofOptions;

void prove_exercises(Judge *judge, const GPtrArray *exercises, const ProofOptions *options);

bool proof_holds(const Proof *proof);
const char *role_name(Role role);

// The kinds of a verdict's errors, as a list for people.
char *error_kinds_text(const Verdict *verdict, bool roots_only);
