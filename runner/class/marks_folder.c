#include "class/marks_folder.h"

#include "book/error.h"
#include "book/files.h"
#include "judge/sandbox/cleanup.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

enum { KEPT_OUTPUT = 4096 };

bool marks_folder_has(const MarksFolder *output, const char *name)
{
    g_autofree char *path = g_build_filename(output->path, name, NULL);
    return g_file_test(path, G_FILE_TEST_EXISTS);
}

static bool make_folder(const MarksFolder *output, const char *name, GError **error)
{
    g_autofree char *path = g_build_filename(output->path, name, NULL);
    return g_mkdir_with_parents(path, 0777) == 0 ||
           book_fail(error, "cannot make %s: %s", path, g_strerror(errno));
}

static bool holds_no_foreign_outputs(const MarksFolder *output, GError **error)
{
    static const char *const outputs[] = {"grades.csv", "review.csv", "sheet.csv", "results.json",
                                          "junit.xml",  "index.html", "feedback",  MARKS_SOURCES};
    for (size_t i = 0; i < G_N_ELEMENTS(outputs) && !marks_folder_has(output, MARKS_VERDICTS); i++)
        if (marks_folder_has(output, outputs[i]))
            return book_fail(error, "%s already holds a %s that is not Warpbook's; give --out another folder",
                             output->path, outputs[i]);
    return true;
}

static bool take_lock(MarksFolder *output, GError **error)
{
    g_autofree char *path = g_build_filename(output->path, MARKS_VERDICTS, ".lock", NULL);
    output->lock = open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0666);
    if (output->lock < 0)
        return book_fail(error, "cannot write in %s: %s", output->path, g_strerror(errno));
    // Unlike flock()'s, this lock is not inherited by a child between fork and exec. Some cluster file
    // systems have no locks at all, which is no reason to stop.
    if (lockf(output->lock, F_TLOCK, 0) != 0 && (errno == EAGAIN || errno == EACCES))
        return book_fail(error, "another run is writing to %s; each shard needs its own --out", output->path);
    return true;
}

static bool make_scratch(MarksFolder *output, bool isolated, GError **error)
{
    g_autofree char *digest = g_compute_checksum_for_string(G_CHECKSUM_SHA256, output->path, -1);
    output->scratch = isolated ? g_strdup_printf("%s/warpbook-grade-%.16s", g_get_tmp_dir(), digest)
                               : g_build_filename(output->path, MARKS_WORK, "scratch", NULL);
    struct stat status;
    if ((mkdir(output->scratch, 0700) != 0 && errno != EEXIST) || lstat(output->scratch, &status) != 0)
        return book_fail(error, "cannot make %s: %s", output->scratch, g_strerror(errno));
    if (isolated && (!S_ISDIR(status.st_mode) || status.st_uid != geteuid()))
        return book_fail(error, "%s is somebody else's; remove it, or set TMPDIR", output->scratch);
    if (isolated && chmod(output->path, 0700) != 0)
        return book_fail(error, "cannot make %s private: %s", output->path, g_strerror(errno));
    return true;
}

MarksFolder *marks_folder_open(const char *path, bool isolated, GError **error)
{
    g_autoptr(MarksFolder) output = g_new(MarksFolder, 1);
    *output = (MarksFolder){.path = g_canonicalize_filename(path, NULL), .lock = -1};
    bool ready = holds_no_foreign_outputs(output, error) && make_folder(output, "", error) &&
                 make_folder(output, MARKS_VERDICTS, error) && take_lock(output, error) &&
                 make_folder(output, MARKS_WORK, error) && make_scratch(output, isolated, error);
    return ready ? g_steal_pointer(&output) : NULL;
}

void marks_folder_drop_scratch(const MarksFolder *output)
{
    remove_tree(output->scratch);
}

void marks_folder_finish(const MarksFolder *output)
{
    marks_folder_drop_scratch(output);
    marks_folder_remove(output, MARKS_WORK);
}

void marks_folder_free(MarksFolder *output)
{
    if (output->lock >= 0)
        close(output->lock);
    g_free(output->path);
    g_free(output->scratch);
    g_free(output);
}

static bool write_and_close(int descriptor, FileWriter *writer, const void *data)
{
    FILE *file = fdopen(descriptor, "w");
    if (!file) {
        close(descriptor);
        return false;
    }
    writer(file, data);
    bool written = fflush(file) == 0 && !ferror(file) && fsync(descriptor) == 0;
    return fclose(file) == 0 && written;
}

bool marks_folder_write(const MarksFolder *output, const char *name, FileWriter *writer, const void *data,
                        GError **error)
{
    g_autofree char *parent = g_path_get_dirname(name);
    if (!make_folder(output, parent, error))
        return false;
    g_autofree char *path = g_build_filename(output->path, name, NULL);
    g_autofree char *draft = g_build_filename(output->path, MARKS_WORK, "draft-XXXXXX", NULL);
    int descriptor = g_mkstemp_full(draft, O_WRONLY | O_CLOEXEC, 0666);
    if (descriptor >= 0 && write_and_close(descriptor, writer, data) && rename(draft, path) == 0)
        return true;
    book_fail(error, "cannot write %s: %s", path, g_strerror(errno));
    unlink(draft);
    return false;
}

static void write_bytes(FILE *file, const void *data)
{
    const GString *bytes = data;
    (void)fwrite(bytes->str, 1, bytes->len, file);
}

bool marks_folder_write_bytes(const MarksFolder *output, const char *name, const char *bytes, size_t size,
                              GError **error)
{
    return marks_folder_write(output, name, write_bytes, &(GString){.str = (char *)bytes, .len = size},
                              error);
}

void marks_folder_remove(const MarksFolder *output, const char *name)
{
    g_autofree char *path = g_build_filename(output->path, name, NULL);
    remove_tree(path);
}

bool marks_folder_get_hidden_seed(const MarksFolder *output, gint64 *seed, GError **error)
{
    if (!marks_folder_has(output, MARKS_HIDDEN_SEED))
        return true;
    g_autofree char *path = g_build_filename(output->path, MARKS_HIDDEN_SEED, NULL);
    g_autofree char *text = files_read_text(path, error);
    return text && (g_ascii_string_to_signed(g_strstrip(text), 10, 0, G_MAXUINT32, seed, NULL) ||
                    book_fail(error, "%s does not hold a seed; remove it, or give --hidden-seed", path));
}

bool marks_folder_put_hidden_seed(const MarksFolder *output, gint64 seed, GError **error)
{
    g_autofree char *text = g_strdup_printf("%" G_GINT64_FORMAT "\n", seed);
    return marks_folder_write_bytes(output, MARKS_HIDDEN_SEED, text, strlen(text), error);
}

static void shorten(char **output)
{
    if (strlen(*output) <= KEPT_OUTPUT)
        return;
    *g_utf8_find_prev_char(*output, *output + KEPT_OUTPUT) = '\0';
    char *shorter = g_strconcat(*output, "\n[the rest was not kept]\n", NULL);
    g_free(*output);
    *output = shorter;
}

static void write_json(FILE *file, const void *json)
{
    json_dumpf(json, file, JSON_COMPACT);
}

bool marks_folder_put_assessment(const MarksFolder *output, const char *key, Assessment *assessment,
                                 GError **error)
{
    shorten(&assessment->verdict->output);
    shorten(&assessment->verdict->error_output);
    g_autofree char *name = g_strdup_printf(MARKS_VERDICTS "/%s.json", key);
    json_t *json = assessment_to_json(assessment);
    bool written = marks_folder_write(output, name, write_json, json, error);
    json_decref(json);
    return written;
}

Assessment marks_folder_get_assessment(const char *folder, const char *key)
{
    g_autofree char *path = key ? g_strdup_printf("%s/" MARKS_VERDICTS "/%s.json", folder, key) : NULL;
    json_auto_t *json = path ? json_load_file(path, 0, NULL) : NULL;
    return assessment_from_json(json);
}

Verdict *marks_folder_get_verdict(const char *folder, const char *key)
{
    g_auto(Assessment) stored = marks_folder_get_assessment(folder, key);
    return g_steal_pointer(&stored.verdict);
}
