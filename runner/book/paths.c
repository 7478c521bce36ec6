#include "book/paths.h"

#include <glib.h>

const char warpbook_version[] = "1.0.0";

typedef struct {
    char *executable, *prefix, *share, *lib, *cache, *toolkit;
} Paths;

static gpointer find_paths(gpointer unused G_GNUC_UNUSED)
{
    static Paths found;
    g_autoptr(GError) error = NULL;
    found.executable = g_file_read_link("/proc/self/exe", &error);
    if (!found.executable)
        g_error("cannot find the program's own files: %s", error->message);
    found.prefix = g_canonicalize_filename("../..", found.executable);
    found.share = g_build_filename(found.prefix, "share", "warpbook", NULL);
    found.lib = g_build_filename(found.prefix, "lib", "warpbook", NULL);
    g_autofree char *cache = g_build_filename(g_get_user_cache_dir(), "warpbook", NULL);
    found.cache = g_canonicalize_filename(cache, NULL);
    found.toolkit = g_build_filename(found.cache, "cuda", NULL);
    return &found;
}

static const Paths *paths(void)
{
    static GOnce once = G_ONCE_INIT;
    return g_once(&once, find_paths, NULL);
}

const char *paths_executable(void)
{
    return paths()->executable;
}

const char *paths_prefix(void)
{
    return paths()->prefix;
}

const char *paths_share(void)
{
    return paths()->share;
}

const char *paths_lib(void)
{
    return paths()->lib;
}

const char *paths_cache(void)
{
    return paths()->cache;
}

const char *paths_toolkit(void)
{
    return paths()->toolkit;
}
