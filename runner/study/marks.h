// Whether the lines that a learner has marked point at a finding.
#pragma once
#include "book/exercise.h"
#include "judge/verdict/verdict.h"
#include "study/listing.h"

enum { MOST_MARKS = 4 };

typedef struct {
    int lines[MOST_MARKS]; // of the judged file, in order
    int count;
} Marks;

bool marks_have(const Marks *marks, int line);
// Marks the line, or takes its mark away. False if there is no room for another.
bool marks_toggle(Marks *marks, int line);
// "line 8", or "lines 8, 9 and 12".
char *marks_describe(const Marks *marks);

// What marks are compared with.
typedef struct {
    const Verdict *verdict;
    Listing *file, *starter;
    GPtrArray *fixes; // of Listing: the right answers, the model answer first; empty without solutions
} MarkingKey;

MarkingKey marking_key_make(const Verdict *verdict, const Exercise *exercise, bool use_solutions);
void marking_key_clear(MarkingKey *key);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(MarkingKey, marking_key_clear)

typedef enum {
    MARKS_MISS,
    MARKS_ONE_SIDE,  // every mark is on the same side of a race
    MARKS_SIGNAL,    // on the signal between the two sides of a race, and on neither side
    MARKS_TOO_MANY,  // the finding's lines are marked, and so are others
    MARKS_HIT,       // its lines, or the place where it is fixed
    MARKS_UNCHECKED, // the finding has no line and no witness, and the known fixes do not settle it
} MarksFit;

MarksFit marks_fit(const Marks *marks, const MarkingKey *key, const Finding *finding);
