#include "judge/build/source_file.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>

static size_t size_limit(const SourceFile *file)
{
    return file->is_answer ? JUDGE_MAX_SOURCE_BYTES : JUDGE_MAX_PROGRAM_BYTES;
}

// NULL if all is well, else the reason.
static const char *read_bytes(int fd, SourceFile *file)
{
    struct stat status;
    if (fd < 0 || fstat(fd, &status) != 0)
        return g_strerror(errno);
    if (!S_ISREG(status.st_mode))
        return S_ISDIR(status.st_mode) ? "it is a folder" : "it is not an ordinary file";
    char chunk[65536];
    ssize_t size = 0;
    while (file->raw->len <= size_limit(file) && (size = read(fd, chunk, sizeof chunk)) > 0)
        g_string_append_len(file->raw, chunk, size);
    return size < 0 ? g_strerror(errno) : NULL;
}

SourceFile *source_file_read(const char *path, const char *name, bool is_answer, GError **error)
{
    g_autoptr(SourceFile) file = g_new0(SourceFile, 1);
    g_autofree char *folder = g_path_get_dirname(path);
    file->name = g_strdup(name);
    file->is_answer = file->is_graded = is_answer;
    file->is_cuda = is_answer || !text_is_one_of(name, ".*\\.(c|cc|cpp|cxx)");
    file->home = is_answer ? NULL : realpath(folder, NULL);
    file->raw = g_string_new(NULL);
    int fd = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    const char *failure = read_bytes(fd, file);
    if (fd >= 0)
        close(fd);
    if (failure) {
        judge_fail(error, JUDGE_SETUP, "cannot read %s: %s", path, failure);
        return NULL;
    }
    const char *text = file->raw->str + (g_str_has_prefix(file->raw->str, "\xEF\xBB\xBF") ? 3 : 0);
    g_autofree char *plain = text_replace(text, "\r\n", "\n");
    file->code = g_strdelimit(g_steal_pointer(&plain), "\r", '\n');
    return g_steal_pointer(&file);
}

void source_file_free(SourceFile *file)
{
    g_free(file->name);
    g_free(file->home);
    g_free(file->directory);
    g_string_free(file->raw, TRUE);
    g_free(file->code);
    g_free(file);
}

Finding *source_file_refusal(const SourceFile *file)
{
    if (file->raw->len > size_limit(file))
        return finding_error(KIND_LIMIT, "%s is larger than the limit of %zu MB on a source file.",
                             file->name, size_limit(file) >> 20);
    if (strlen(file->raw->str) < file->raw->len)
        return finding_error(
            KIND_COMPILE_ERROR,
            "%s holds zero bytes: it was saved as UTF-16 (\"Unicode\" in Notepad), or is not text. "
            "nvcc cannot read that. Save it as UTF-8.",
            file->name);
    return NULL;
}

void source_file_cite(const SourceFile *file, const char *word, Finding *finding)
{
    g_autofree char *escaped = g_regex_escape_string(word, -1);
    g_autofree char *pattern = g_strdup_printf("^(?:(?!//).)*?\\b%s\\b", escaped);
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_RAW | G_REGEX_MULTILINE, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    int start = 0;
    if (!regex || !g_regex_match(regex, file->code, 0, &match) ||
        !g_match_info_fetch_pos(match, 0, &start, NULL))
        return;
    finding_cite(finding, file->name, source_file_line_at(file, start), 0);
}

int source_file_line_at(const SourceFile *file, int offset)
{
    int line = 1;
    for (int i = 0; i < offset; i++)
        line += file->code[i] == '\n';
    return line;
}

Source *source_file_text(const SourceFile *file)
{
    Source *source = g_new(Source, 1);
    source->name = g_utf8_make_valid(file->name, -1);
    source->text = g_utf8_make_valid(file->raw->len > size_limit(file) ? "" : file->code, -1);
    return source;
}

const char *source_file_extension(const SourceFile *file)
{
    return file->is_cuda ? "cu" : strrchr(file->name, '.') + 1;
}

char *source_files_hash(const GPtrArray *files)
{
    g_autoptr(GChecksum) sum = g_checksum_new(G_CHECKSUM_SHA256);
    for (guint i = 0; i < files->len; i++) {
        const SourceFile *file = files->pdata[i];
        g_checksum_update(sum, (const guchar *)file->raw->str, (gssize)file->raw->len);
    }
    return g_strdup(g_checksum_get_string(sum));
}
