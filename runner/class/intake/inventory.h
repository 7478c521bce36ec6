// The files in one student's submission that could be answers.
#pragma once
#include "class/intake/roster.h"

enum { INVENTORY_MAX_ARCHIVE_DEPTH = 3, INVENTORY_MAX_SOURCES = 2000 };

typedef struct {
    TreeNode *node;
    char *name; // without a course system's prefix
    char *path; // for people to read
    guint64 upload;
    bool is_header; // by its name, and not a .cuh
} SubmittedFile;

typedef struct {
    const Submission *submission;
    GArray *items;  // of SubmittedFile: sources and headers
    GArray *others; // likewise: the other files, which only an override can make answers
    guint source_count;
    char *refusal;  // why none of it may be graded, or NULL
    char *obstacle; // a part that could not be looked into, or NULL
    char *text;     // what was typed into the course system, or NULL
    guint64 expansion;
    guint entries;
} Inventory;

// The submission's archives stay open until it is freed.
Inventory *inventory_take(const Submission *submission);
void inventory_free(Inventory *inventory);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Inventory, inventory_free)

// Adds the student's name and the bytes of each source file.
void inventory_add_to_checksum(const Inventory *inventory, GChecksum *sum);
