// The former names of cleanup.h, until their users have moved.
#pragma once
#include "judge/base/support.h"
#include "judge/sandbox/cleanup.h"

#define Janitor Cleanup
#define janitor_new cleanup_new
#define janitor_free cleanup_free
#define janitor_folder cleanup_make_folder
#define janitor_remove remove_tree
