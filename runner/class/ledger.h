// The output folder. Every file appears in it whole or not at all, so a run may be killed at any moment.
#pragma once
#include "judge/verdict.h"

#include <stdio.h>

#define LEDGER_VERDICTS "verdicts"
#define LEDGER_WORK ".work" // there from the start of a run until it has written everything

typedef struct {
    char *path;    // absolute
    char *scratch; // for the builds; what a killed run leaves there, the next one uses and removes
    int lock;
} Ledger;

// Makes the folder if need be, and keeps other runs out of it. `guests` closes it to other users, and puts
// the scratch where they can reach it.
Ledger *ledger_open(const char *path, bool guests, GError **error);
void ledger_drop_scratch(const Ledger *ledger);
// Removes what only an unfinished run needs.
void ledger_finish(const Ledger *ledger);
void ledger_free(Ledger *ledger);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Ledger, ledger_free)

// These are thread-safe. `name` is relative to the folder, and its parent is made if need be.
typedef void Writer(FILE *file, const void *data);
bool ledger_write(const Ledger *ledger, const char *name, Writer *writer, const void *data, GError **error);
bool ledger_write_bytes(const Ledger *ledger, const char *name, const char *bytes, size_t size,
                        GError **error);
bool ledger_has(const Ledger *ledger, const char *name);
void ledger_remove(const Ledger *ledger, const char *name);

// Shortens what the program printed.
bool ledger_put_verdict(const Ledger *ledger, const char *key, Verdict *verdict, GError **error);
// From any output folder. NULL if it is absent or damaged, or if `key` is NULL.
Verdict *ledger_get_verdict(const char *folder, const char *key);
