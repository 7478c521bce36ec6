#include "book/files.h"

#include "book/error.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>

bool files_fail(GError **error, const char *action, const char *path)
{
    int number = errno;
    g_set_error(error, G_FILE_ERROR, g_file_error_from_errno(number), "cannot %s %s: %s", action, path,
                g_strerror(number));
    return false;
}

static bool is_readable_in_full(const char *path, GError **error)
{
    struct stat status;
    if (stat(path, &status) != 0)
        return files_fail(error, "read", path);
    if (!S_ISREG(status.st_mode))
        return book_fail(error, "%s is not a regular file", path);
    if (status.st_size > FILE_SIZE_LIMIT)
        return book_fail(error, "%s is larger than the limit of %d MiB", path, FILE_SIZE_LIMIT >> 20);
    return true;
}

char *files_read(const char *path, size_t *size, GError **error)
{
    char *bytes = NULL;
    if (is_readable_in_full(path, error))
        g_file_get_contents(path, &bytes, size, error);
    return bytes;
}

size_t files_normalize(char *text, size_t size)
{
    size_t kept = 0;
    for (size_t i = g_str_has_prefix(text, "\xEF\xBB\xBF") ? 3 : 0; i < size; i++)
        if (text[i] != '\r' || text[i + 1] != '\n')
            text[kept++] = text[i];
    text[kept] = '\0';
    return kept;
}

char *files_read_text(const char *path, GError **error)
{
    size_t size = 0;
    char *text = files_read(path, &size, error);
    if (text)
        files_normalize(text, size);
    return text;
}

bool files_write_below(const char *folder, const char *name, const char *bytes, size_t size, int mode,
                       GError **error)
{
    g_autofree char *path = g_build_filename(folder, name, NULL);
    g_autofree char *parent = g_path_get_dirname(path);
    return (g_mkdir_with_parents(parent, 0755) == 0 || files_fail(error, "make", parent)) &&
           g_file_set_contents_full(path, size ? bytes : "", (gssize)size, G_FILE_SET_CONTENTS_NONE, mode,
                                    error);
}
