#include "judge/gpu/devices.h"

#include "judge/build/driver.h"
#include "judge/build/toolchain.h"

#include <errno.h>
#include <sys/socket.h>
#include <sys/un.h>

enum {
    OLDEST_ARCHITECTURE = 70, // before it a warp's lanes cannot wait for one another, as right answers do
    MAX_WAIT_SECONDS = 1800,
    RETRY_MICROSECONDS = 20000,
};

static char *probe(Job *job, const char *argument, const char *variable, GError **error)
{
    g_autofree char *program = driver_tool(job, "gpu_probe.cpp", error);
    if (!program)
        return NULL;
    g_autoptr(Words) reads = words_new();
    words_add(reads, program, NULL);
    words_extend(reads, words_list(job->judge->toolchain->roots));
    Process process = {
        .argv = (const char *[]){program, argument, NULL},
        .environment = (const char *[]){variable, NULL},
        .directory = "/",
        .access = {.reads = words_list(reads), .spawns = TRUE, .gpu = TRUE},
        .cpu_seconds = 60,
        .wall_seconds = 120,
        .output_bytes = 1 << 20,
    };
    g_auto(Finished) finished = {0};
    if (!supervisor_run(&job->supervisor, &process, &finished, error))
        return NULL;
    g_autofree char *failure = text_match("^failed (.*)", finished.streams[STREAM_OUT]->str, 1);
    if (finished_well(&finished) && !failure)
        return text_of_bytes(finished.streams[STREAM_OUT]);
    judge_fail(error, JUDGE_TROUBLE, "%s", failure ? failure : "its driver does not answer");
    return NULL;
}

static void clear_device(void *data)
{
    Device *device = data;
    g_free(device->name);
    g_free(device->uuid);
}

// harness/gpu_probe.cpp has the format.
static GpuSurvey *parse_survey(const char *text)
{
    GpuSurvey *survey = g_new0(GpuSurvey, 1);
    survey->devices = g_array_new(FALSE, FALSE, sizeof(Device));
    g_array_set_clear_func(survey->devices, clear_device);
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    for (char **line = lines; *line; line++) {
        g_auto(GStrv) words = g_strsplit(*line, " ", 5);
        if (g_str_has_prefix(*line, "driver "))
            survey->driver_version = (int)strtol(words[1], NULL, 10);
        if (g_str_has_prefix(*line, "device ") && g_strv_length(words) == 5) {
            Device device = {g_strdup(words[4]), g_strdup(words[3]), (int)strtol(words[1], NULL, 10),
                             words[2][0] == '1'};
            g_array_append_val(survey->devices, device);
        }
    }
    g_autofree char *absence = text_match("^absent (.*)", text, 1);
    const char *visible = g_getenv("CUDA_VISIBLE_DEVICES");
    if (survey->devices->len == 0)
        survey->why_none = g_strdup_printf(
            "No GPU was found: %s%s%s%s.", absence ? absence : "the driver lists none",
            visible ? " (CUDA_VISIBLE_DEVICES is '" : "", visible ? visible : "", visible ? "')" : "");
    return survey;
}

// Starting the driver is slow, and the native build waits for the answer; so a GPU is remembered until the
// machine restarts or a run fails to get it.
const GpuSurvey *devices_survey(Job *job, GError **error)
{
    Judge *judge = job->judge;
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&judge->survey_lock);
    if (judge->survey)
        return judge->survey;
    g_autofree char *key = devices_identity();
    json_auto_t *memory = cache_get_json(judge->cache, key);
    const char *remembered = json_text_at(memory, "survey");
    g_autofree char *text = remembered ? g_strdup(remembered) : probe(job, NULL, NULL, error);
    judge->survey = text ? parse_survey(text) : NULL;
    if (text && !remembered && judge->survey->devices->len > 0) {
        json_auto_t *found = json_pack("{ss}", "survey", text);
        cache_put_json(judge->cache, key, found, NULL);
    }
    return judge->survey;
}

void devices_forget(Judge *judge)
{
    g_autofree char *key = devices_identity();
    cache_put_json(judge->cache, key, NULL, NULL);
}

void devices_survey_free(GpuSurvey *survey)
{
    if (!survey)
        return;
    g_array_unref(survey->devices);
    g_free(survey->why_none);
    g_free(survey);
}

char *devices_refusal(const GpuSurvey *survey, const Toolchain *toolchain, int min_compute_capability)
{
    const Device *device = &g_array_index(survey->devices, Device, 0);
    int has = device->architecture, needs = MAX(OLDEST_ARCHITECTURE, min_compute_capability);
    if (has < needs)
        return g_strdup_printf(
            "The %s has compute capability %d.%d, and %s needs %d.%d. The simulator judges alone.",
            device->name, has / 10, has % 10, needs > OLDEST_ARCHITECTURE ? "this exercise" : "Warpbook",
            needs / 10, needs % 10);
    // Within one major version, an older driver runs a newer toolkit's machine code.
    if (survey->driver_version / 1000 < toolchain->cuda_version / 1000)
        return g_strdup_printf("The driver supports CUDA %d.%d, which is older than nvcc %s. Update the "
                               "driver, or name an older nvcc in NVCC.",
                               survey->driver_version / 1000, survey->driver_version % 1000 / 10,
                               toolchain->version);
    if (has < 75 && toolchain->cuda_version >= 13000)
        return g_strdup_printf(
            "nvcc %s cannot build for the %s (compute capability %d.%d). Name a CUDA 12 nvcc in NVCC.",
            toolchain->version, device->name, has / 10, has % 10);
    return NULL;
}

char *devices_identity(void)
{
    g_autofree char *boot = hash_file("/proc/sys/kernel/random/boot_id");
    g_autofree char *driver = hash_file("/proc/driver/nvidia/version");
    g_autoptr(Words) identity = words_new();
    words_add(identity, g_get_host_name(), boot ? boot : "", driver ? driver : "", NULL);
    for (const char *const *name =
             (const char *[]){"CUDA_VISIBLE_DEVICES", "CUDA_DEVICE_ORDER", "SLURM_JOB_ID", "LD_LIBRARY_PATH",
                              "PATH", "COMPUTE_SANITIZER", NULL};
         *name; name++)
        words_add(identity, *name, g_getenv(*name), NULL);
    return hash_words(identity);
}

// A socket's abstract name needs no file and no permission, and is freed however its holder ends.
static bool try_lock(int lock, const Device *device)
{
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    g_snprintf(address.sun_path + 1, sizeof address.sun_path - 1, "warpbook-gpu-%s", device->uuid);
    return bind(lock, (struct sockaddr *)&address, sizeof address) == 0 || errno != EADDRINUSE;
}

static char *visibility_of(const GpuSurvey *survey, guint ordinal)
{
    const char *visible = g_getenv("CUDA_VISIBLE_DEVICES");
    g_auto(GStrv) entries = g_strsplit(visible ? visible : "", ",", -1);
    if (survey->devices->len == 1)
        return NULL;
    if (ordinal < g_strv_length(entries))
        return g_strconcat("CUDA_VISIBLE_DEVICES=", entries[ordinal], NULL);
    return g_strdup_printf("CUDA_VISIBLE_DEVICES=%u", ordinal);
}

bool turn_take(Job *job, const GpuSurvey *survey, const Attempt *attempt, Turn *turn, GError **error)
{
    const Device *devices = &g_array_index(survey->devices, Device, 0);
    int lock = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);
    gint64 deadline = g_get_monotonic_time() + MAX_WAIT_SECONDS * G_TIME_SPAN_SECOND;
    for (bool first = true;
         g_get_monotonic_time() < deadline && !g_cancellable_is_cancelled(job->cancellable); first = false) {
        for (guint i = 0; i < survey->devices->len; i++)
            if (devices[i].architecture == devices[0].architecture && try_lock(lock, &devices[i])) {
                *turn = (Turn){&devices[i], visibility_of(survey, i), lock};
                return true;
            }
        if (first)
            attempt_announce(attempt, STAGE_WAITING_FOR_GPU);
        g_usleep(RETRY_MICROSECONDS);
    }
    close(lock);
    return judge_fail(error, JUDGE_TROUBLE, "others kept it for %d minutes", MAX_WAIT_SECONDS / 60);
}

void turn_end(Turn *turn)
{
    if (turn->device)
        close(turn->lock);
    g_free(turn->variable);
}

bool turn_check_device(Job *job, const Turn *turn, GError **error)
{
    g_autofree char *said = probe(job, "check", turn->variable, error);
    return said &&
           (g_str_has_prefix(said, "ready") || judge_fail(error, JUDGE_TROUBLE, "it is no longer there"));
}
