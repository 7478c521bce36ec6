#include "class/ledger.h"

#include "book/error.h"
#include "judge/sandbox/janitor.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

enum { KEPT_OUTPUT = 4096 };

bool ledger_has(const Ledger *ledger, const char *name)
{
    g_autofree char *path = g_build_filename(ledger->path, name, NULL);
    return g_file_test(path, G_FILE_TEST_EXISTS);
}

static bool make_folder(const Ledger *ledger, const char *name, GError **error)
{
    g_autofree char *path = g_build_filename(ledger->path, name, NULL);
    return g_mkdir_with_parents(path, 0777) == 0 ||
           book_fail(error, "cannot make %s: %s", path, g_strerror(errno));
}

static bool is_ours_to_fill(const Ledger *ledger, GError **error)
{
    static const char *const outputs[] = {"grades.csv", "review.csv", "sheet.csv", "results.json",
                                          "junit.xml",  "index.html", "feedback"};
    for (size_t i = 0; i < G_N_ELEMENTS(outputs) && !ledger_has(ledger, LEDGER_VERDICTS); i++)
        if (ledger_has(ledger, outputs[i]))
            return book_fail(error, "%s already holds a %s that is not Warpbook's; give --out another folder",
                             ledger->path, outputs[i]);
    return true;
}

static bool take_lock(Ledger *ledger, GError **error)
{
    g_autofree char *path = g_build_filename(ledger->path, LEDGER_VERDICTS, ".lock", NULL);
    ledger->lock = open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0666);
    if (ledger->lock < 0)
        return book_fail(error, "cannot write in %s: %s", ledger->path, g_strerror(errno));
    // Unlike flock()'s, this lock is not inherited by a child between fork and exec. Some cluster file
    // systems have no locks at all, which is no reason to stop.
    if (lockf(ledger->lock, F_TLOCK, 0) != 0 && (errno == EAGAIN || errno == EACCES))
        return book_fail(error, "another run is writing to %s; each shard needs its own --out", ledger->path);
    return true;
}

static bool make_scratch(Ledger *ledger, bool guests, GError **error)
{
    g_autofree char *digest = g_compute_checksum_for_string(G_CHECKSUM_SHA256, ledger->path, -1);
    ledger->scratch = guests ? g_strdup_printf("%s/warpbook-grade-%.16s", g_get_tmp_dir(), digest)
                             : g_build_filename(ledger->path, LEDGER_WORK, "scratch", NULL);
    struct stat status;
    if ((mkdir(ledger->scratch, 0700) != 0 && errno != EEXIST) || lstat(ledger->scratch, &status) != 0)
        return book_fail(error, "cannot make %s: %s", ledger->scratch, g_strerror(errno));
    if (guests && (!S_ISDIR(status.st_mode) || status.st_uid != geteuid()))
        return book_fail(error, "%s is somebody else's; remove it, or set TMPDIR", ledger->scratch);
    if (guests && chmod(ledger->path, 0700) != 0)
        return book_fail(error, "cannot make %s private: %s", ledger->path, g_strerror(errno));
    return true;
}

Ledger *ledger_open(const char *path, bool guests, GError **error)
{
    g_autoptr(Ledger) ledger = g_new(Ledger, 1);
    *ledger = (Ledger){.path = g_canonicalize_filename(path, NULL), .lock = -1};
    bool ready = is_ours_to_fill(ledger, error) && make_folder(ledger, "", error) &&
                 make_folder(ledger, LEDGER_VERDICTS, error) && take_lock(ledger, error) &&
                 make_folder(ledger, LEDGER_WORK, error) && make_scratch(ledger, guests, error);
    return ready ? g_steal_pointer(&ledger) : NULL;
}

void ledger_drop_scratch(const Ledger *ledger)
{
    janitor_remove(ledger->scratch);
}

void ledger_finish(const Ledger *ledger)
{
    ledger_drop_scratch(ledger);
    ledger_remove(ledger, LEDGER_WORK);
}

void ledger_free(Ledger *ledger)
{
    if (ledger->lock >= 0)
        close(ledger->lock);
    g_free(ledger->path);
    g_free(ledger->scratch);
    g_free(ledger);
}

static bool write_and_close(int descriptor, Writer *writer, const void *data)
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

bool ledger_write(const Ledger *ledger, const char *name, Writer *writer, const void *data, GError **error)
{
    g_autofree char *parent = g_path_get_dirname(name);
    if (!make_folder(ledger, parent, error))
        return false;
    g_autofree char *path = g_build_filename(ledger->path, name, NULL);
    g_autofree char *draft = g_build_filename(ledger->path, LEDGER_WORK, "draft-XXXXXX", NULL);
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

bool ledger_write_bytes(const Ledger *ledger, const char *name, const char *bytes, size_t size,
                        GError **error)
{
    return ledger_write(ledger, name, write_bytes, &(GString){.str = (char *)bytes, .len = size}, error);
}

void ledger_remove(const Ledger *ledger, const char *name)
{
    g_autofree char *path = g_build_filename(ledger->path, name, NULL);
    janitor_remove(path);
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

bool ledger_put_verdict(const Ledger *ledger, const char *key, Verdict *verdict, GError **error)
{
    shorten(&verdict->output);
    shorten(&verdict->error_output);
    g_autofree char *name = g_strdup_printf(LEDGER_VERDICTS "/%s.json", key);
    json_t *json = verdict_to_json(verdict);
    bool written = ledger_write(ledger, name, write_json, json, error);
    json_decref(json);
    return written;
}

Verdict *ledger_get_verdict(const char *folder, const char *key)
{
    if (!key)
        return NULL;
    g_autofree char *path = g_strdup_printf("%s/" LEDGER_VERDICTS "/%s.json", folder, key);
    json_t *json = json_load_file(path, 0, NULL);
    Verdict *verdict = json ? verdict_from_json(json) : NULL;
    json_decref(json);
    return verdict;
}
