#include "judge/project/copy.h"

#include "judge/build/evasion.h"
#include "judge/sandbox/guest.h"

#include <ar.h>
#include <elf.h>
#include <errno.h>
#include <fcntl.h>
#include <fts.h>
#include <sys/stat.h>

enum {
    MAX_FILES = 100000,
    MAX_GIGABYTES = 4,
    MAX_TEXT_BYTES = 4 << 20, // a larger file is data, and is copied unread
    // Compiled files get this time, so that make and ninja find them out of date.
    STALE_TIME = 1,
};

typedef struct {
    ProjectCopy *copy;
    bool is_answer;
    size_t files;
    guint64 bytes;
    Words *outside; // pairs of an original and its place in the copy, still to be copied
} Copying;

static char *redirect_one(const char *text, const char *from, const char *to)
{
    if (!from || !strstr(text, from))
        return g_strdup(text);
    g_autofree char *escaped = g_regex_escape_string(from, -1);
    g_autofree char *pattern =
        g_strdup_printf("(?:(?<![\\w./+-])|(?<=-[A-Za-z])|(?<=-isystem))%s(?![\\w.+-])", escaped);
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_RAW, 0, NULL);
    return g_regex_replace_literal(regex, text, -1, 0, to, 0, NULL);
}

char *project_copy_redirect(const ProjectCopy *copy, const char *text)
{
    // The shell, and so CMake, may know the folder by a path with links in it.
    g_autofree char *current = g_get_current_dir();
    g_autofree char *real = realpath(current, NULL);
    g_autofree char *once = redirect_one(text, copy->original, copy->root);
    bool has_alias = g_strcmp0(real, copy->original) == 0 && !g_str_equal(current, real);
    return redirect_one(once, has_alias ? current : NULL, copy->root);
}

char *project_copy_argument(const ProjectCopy *copy, const char *argument)
{
    g_autofree char *here = g_build_filename(copy->root, argument, NULL);
    g_autofree char *there = g_canonicalize_filename(argument, copy->original);
    bool is_outside = g_str_has_prefix(argument, "../") && !g_file_test(here, G_FILE_TEST_EXISTS) &&
                      g_file_test(there, G_FILE_TEST_EXISTS);
    return project_copy_redirect(copy, is_outside ? there : argument);
}

char *project_copy_rename(const ProjectCopy *copy, const char *text)
{
    if (!strstr(text, copy->top))
        return g_strdup(text);
    bool is_path = g_str_has_prefix(text, copy->top) && g_file_test(text, G_FILE_TEST_IS_REGULAR);
    char *renamed = is_path ? g_canonicalize_filename(text, NULL) : g_strdup(text);
    g_autoptr(GString) up = g_string_new(NULL);
    g_autofree char *folder = g_strdup(copy->root);
    for (; strlen(folder) >= strlen(copy->top); *strrchr(folder, '/') = '\0') {
        g_autofree char *before = renamed;
        g_autofree char *prefix = g_strconcat(folder, "/", NULL);
        renamed = text_replace(before, prefix, up->str);
        g_string_append(up, "../");
    }
    g_autofree char *before = renamed;
    return text_replace(before, copy->root, ".");
}

// `path` leads out of the project from the folder `from`, whose copy is `to`. Its first part that does not
// hold the project is what must be copied.
static void note_outside(Copying *copying, const char *path, const char *from, const char *to)
{
    const ProjectCopy *copy = copying->copy;
    for (const char *end = path; *end;) {
        end = strchrnul(end + 1, '/');
        g_autofree char *start = g_strndup(path, (size_t)(end - path));
        g_autofree char *original = g_canonicalize_filename(start, from);
        g_autofree char *place = g_canonicalize_filename(start, to);
        if (g_str_has_suffix(start, "..") || path_is_within(copy->original, original))
            continue;
        if (!path_is_within(original, copy->original) && path_is_within(place, copy->top) &&
            g_file_test(original, G_FILE_TEST_EXISTS))
            words_add(copying->outside, original, place, NULL);
        return;
    }
}

static void note_paths_upward(Copying *copying, const char *text, const char *from, const char *to)
{
    g_autofree char *from_folder = g_path_get_dirname(from), *to_folder = g_path_get_dirname(to);
    for (const char *at = text; (at = strstr(at, "../"));) {
        g_autofree char *path = g_strndup(at, strcspn(at, " \t\r\n\"'`:;,<>(){}$*\\"));
        note_outside(copying, path, from_folder, to_folder);
        at += strlen(path);
    }
}

static bool is_source(const char *path)
{
    return g_regex_match_simple("\\.(cuh?|[ch](c|h|pp|xx)?|inc|inl)$", path, G_REGEX_RAW | G_REGEX_CASELESS,
                                0);
}

static bool is_build_file(const char *path)
{
    return g_regex_match_simple("/(GNU)?makefile[^/]*$|/CMakeLists\\.txt$|\\.(mk|cmake|sh|ninja|build)$",
                                path, G_REGEX_RAW | G_REGEX_CASELESS, 0) &&
           !strstr(path, "/CMakeFiles/");
}

// A CMake build folder, for one, names the original by its full path, and would be built there.
static bool write_text(Copying *copying, const char *text, const char *from, const char *to, GError **error)
{
    if (!copying->is_answer && (is_source(from) || is_build_file(from)))
        note_paths_upward(copying, text, from, to);
    copying->copy->mentions_build_macros |=
        strstr(text, "__CUDA_ARCH") || strstr(text, "no_sanitize") || strstr(text, "disable_sanitizer");
    g_autofree char *disarmed = copying->is_answer && is_source(from) ? evasion_disarm(text) : NULL;
    g_autofree char *redirected = project_copy_redirect(copying->copy, disarmed ? disarmed : text);
    return g_file_set_contents_full(to, redirected, -1, G_FILE_SET_CONTENTS_NONE, 0600, error);
}

static bool is_compiled(const char *path)
{
    char start[SARMAG] = "";
    int fd = open(path, O_RDONLY | O_CLOEXEC);
    bool whole = fd >= 0 && read(fd, start, sizeof start) == sizeof start;
    if (fd >= 0)
        close(fd);
    return whole && (memcmp(start, ELFMAG, SELFMAG) == 0 || memcmp(start, ARMAG, SARMAG) == 0);
}

bool project_copy_is_stale(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && status.st_mtime == STALE_TIME;
}

static bool copy_file(Copying *copying, const FTSENT *entry, const char *to, GError **error)
{
    const char *from = entry->fts_path;
    const struct stat *status = entry->fts_statp;
    bool compiled = is_compiled(from);
    g_autofree char *text = NULL;
    size_t size = 0;
    bool is_text = !compiled && status->st_size <= MAX_TEXT_BYTES &&
                   g_file_get_contents(from, &text, &size, NULL) && strlen(text) == size;
    g_autoptr(GFile) source = g_file_new_for_path(from), target = g_file_new_for_path(to);
    if (is_text ? !write_text(copying, text, from, to, error)
                : !g_file_copy(source, target, G_FILE_COPY_NONE, NULL, NULL, NULL, error))
        return false;
    if (compiled && g_regex_match_simple("\\.so(\\.[\\d.]+)?$", to, G_REGEX_RAW, 0))
        words_add(copying->copy->prebuilt_libraries, to, NULL);
    struct timespec time = compiled ? (struct timespec){STALE_TIME, 0} : status->st_mtim;
    chmod(to, (status->st_mode & ACCESSPERMS) | S_IRUSR | S_IWUSR);
    utimensat(AT_FDCWD, to, (struct timespec[]){time, time}, 0);
    return true;
}

// A link within the project stays within the copy. One that leads out still leads there.
static bool copy_link(const Copying *copying, const char *from, const char *to, GError **error)
{
    const ProjectCopy *copy = copying->copy;
    g_autofree char *text = g_file_read_link(from, error);
    if (!text)
        return false;
    g_autofree char *folder = g_path_get_dirname(from);
    g_autofree char *real = realpath(from, NULL);
    g_autofree char *end = real ? g_strdup(real) : g_canonicalize_filename(text, folder);
    g_autofree char *target = path_is_within(end, copy->original)
                                  ? g_strconcat(copy->root, end + strlen(copy->original), NULL)
                                  : g_strdup(end);
    return symlink(target, to) == 0 ||
           judge_fail(error, JUDGE_TROUBLE, "cannot write %s: %s", to, g_strerror(errno));
}

static bool copy_entry(Copying *copying, const FTSENT *entry, const char *to, GError **error)
{
    switch (entry->fts_info) {
    case FTS_D:
        return g_mkdir_with_parents(to, 0700) == 0 ||
               judge_fail(error, JUDGE_TROUBLE, "cannot make %s: %s", to, g_strerror(errno));
    case FTS_F:
        return access(entry->fts_path, R_OK) != 0 || copy_file(copying, entry, to, error);
    case FTS_SL:
    case FTS_SLNONE:
        return copy_link(copying, entry->fts_path, to, error);
    default:
        return true; // the build could not read it either
    }
}

static bool count_entry(Copying *copying, const FTSENT *entry, const char *folder, GError **error)
{
    copying->files++;
    copying->bytes += entry->fts_info == FTS_F ? (guint64)entry->fts_statp->st_size : 0;
    return (copying->files <= MAX_FILES && copying->bytes <= (guint64)MAX_GIGABYTES << 30) ||
           judge_fail(
               error, JUDGE_SETUP,
               "%s is too large to copy: the limits are %d files and %d GiB. Run this in the project's own "
               "folder, or move large data elsewhere and link to it.",
               folder, MAX_FILES, MAX_GIGABYTES);
}

static bool is_left_out(const Copying *copying, const FTSENT *entry)
{
    // Our temporary folder may lie in the project.
    g_autofree char *temporary = g_canonicalize_filename("../..", copying->copy->top);
    return entry->fts_info == FTS_D &&
           (g_str_equal(entry->fts_name, ".git") || g_str_equal(entry->fts_path, temporary));
}

// Only measures the tree if `to` is NULL.
static bool walk(Copying *copying, const char *from, const char *to, GError **error)
{
    FTS *tree = fts_open((char *[]){(char *)from, NULL}, FTS_PHYSICAL | FTS_NOCHDIR, NULL);
    bool done = true;
    for (FTSENT *entry; done && tree && (entry = fts_read(tree));) {
        g_autofree char *place = to ? g_strconcat(to, entry->fts_path + strlen(from), NULL) : NULL;
        if (is_left_out(copying, entry))
            fts_set(tree, entry, FTS_SKIP);
        else if (entry->fts_info != FTS_DP)
            done = to ? copy_entry(copying, entry, place, error) : count_entry(copying, entry, from, error);
    }
    if (tree)
        fts_close(tree);
    return done;
}

static bool copy_tree(Copying *copying, const char *from, const char *to, GError **error)
{
    g_autofree char *parent = g_path_get_dirname(to);
    g_mkdir_with_parents(parent, 0700);
    return g_file_test(to, G_FILE_TEST_EXISTS) || g_file_test(to, G_FILE_TEST_IS_SYMLINK) ||
           (walk(copying, from, NULL, error) && walk(copying, from, to, error));
}

ProjectCopy *project_copy_new(const char *folder, const char *top, bool is_answer, GError **error)
{
    char *original = realpath(folder, NULL);
    if (!original) {
        judge_fail(error, JUDGE_SETUP, "cannot read %s: %s", folder, g_strerror(errno));
        return NULL;
    }
    // nvcc passes paths through a shell, and splits them at commas.
    g_autofree char *plain =
        g_strcanon(g_strdup(original), G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "/.-", '_');
    ProjectCopy *copy = g_new(ProjectCopy, 1);
    *copy = (ProjectCopy){original, realpath(top, NULL), .prebuilt_libraries = words_new()};
    copy->root = g_strconcat(copy->top, plain, NULL);
    g_autoptr(Words) trees = words_new();
    words_add(trees, copy->original, copy->root, NULL);
    Copying copying = {copy, is_answer, .outside = trees};
    for (size_t i = 0; words_list(trees)[i]; i += 2)
        if (!copy_tree(&copying, words_list(trees)[i], words_list(trees)[i + 1], error)) {
            project_copy_free(copy);
            return NULL;
        }
    return copy;
}

void project_copy_free(ProjectCopy *copy)
{
    if (!copy)
        return;
    g_free(copy->original);
    g_free(copy->top);
    g_free(copy->root);
    g_ptr_array_unref(copy->prebuilt_libraries);
    g_free(copy);
}
