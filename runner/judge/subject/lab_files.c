#include "judge/subject/lab_files.h"

bool lab_files_read(Subject *subject, GError **error)
{
    const Attempt *attempt = subject->attempt;
    g_autofree char *base = g_path_get_basename(attempt->file);
    SourceFile *file = source_file_read(attempt->file, attempt->name ? attempt->name : base, true, error);
    if (file)
        g_ptr_array_add(subject->files, file);
    return file != NULL;
}
