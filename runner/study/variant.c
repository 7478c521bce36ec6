#include "study/variant.h"

#include <glib/gstdio.h>

Verdict *variant_judge(Judge *judge, const Attempt *attempt, const char *source, GError **error)
{
    g_autofree char *folder = g_dir_make_tmp("warpbook-variant-XXXXXX", error);
    if (!folder)
        return NULL;
    g_autofree char *path = g_build_filename(folder, attempt->exercise->file, NULL);
    Attempt variant = {
        .exercise = attempt->exercise,
        .file = path,
        .seed = attempt->seed,
        .without_gpu = true,
        .cancellable = attempt->cancellable,
    };
    Verdict *verdict =
        g_file_set_contents(path, source, -1, error) ? judge_attempt(judge, &variant, error) : NULL;
    (void)g_remove(path);
    (void)g_rmdir(folder);
    return verdict;
}
