// Which of a student's files answers an exercise.
#pragma once
#include "book/book.h"
#include "class/gradebook.h"
#include "class/intake/inventory.h"

typedef struct Chooser Chooser;

// `only` says that one exercise is graded, so that a lone file answers it whatever its name.
Chooser *chooser_new(const Book *book, const Inventory *inventory, bool only);
void chooser_free(Chooser *chooser);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Chooser, chooser_free)

// The texts to judge: a GBytes for each of the exercise's files. `named` has, for each of those, the path
// that an override gives or NULL. Fills in where `mark` came from or, when it returns NULL, why there is
// none.
GPtrArray *chooser_pick(const Chooser *chooser, const Exercise *exercise, const char *const *named,
                        Mark *mark);
