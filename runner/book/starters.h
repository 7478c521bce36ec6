// Keeps the learner's copies in step with the pack, and never loses an edit.
#pragma once
#include "book/store.h"
#include "book/workspace.h"

// Adds what is new or was deleted, follows files that the pack has moved, and updates those never edited.
bool starters_update(Workspace *workspace, Store *store, GError **error);

bool starters_reset(Workspace *workspace, Store *store, const Exercise *exercise, char **backup,
                    GError **error);
