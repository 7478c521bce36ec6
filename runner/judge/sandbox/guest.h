// When the grader is root, each child runs as a guest: an unprivileged user id of its own. Root is exempt
// from the cap on tasks, and that cap counts per user.
#pragma once
#include <glib.h>
#include <sys/types.h>

typedef struct Guests Guests;

// `scratch` is the folder, or NULL, below which owners and modes may be changed.
Guests *guests_new(const char *scratch);
void guests_free(Guests *guests);

uid_t guests_borrow(Guests *guests);
void guests_return(Guests *guests, uid_t guest);

// Makes those of the paths that lie in the scratch folder readable to all. Unless `owner` is -1, it also
// gives them to that user.
void guests_open(const Guests *guests, const char *const *paths, uid_t owner);

// The path itself if a guest may read it, and otherwise a readable copy in the scratch folder, made once.
const char *guests_readable(Guests *guests, const char *path);

// Whether the path is that folder or lies below it.
gboolean path_is_within(const char *path, const char *folder);
