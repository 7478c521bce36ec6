#include "cli/judging.h"
#include "judge/verification.h"
#include "report/text.h"

enum { MAX_JOBS = 1024, MAX_SEEDS = 1000 };

static gboolean as_json, verbose;
static int jobs, seeds = 3;
static char *only_answer;

static const GOptionEntry options[] = {
    {"jobs", 'j', 0, G_OPTION_ARG_INT, &jobs,
     "how many answers to judge at once (default: one for each core)", "N"},
    {"seeds", 0, 0, G_OPTION_ARG_INT, &seeds, "how many seeds each right answer must pass on (default 3)",
     "N"},
    {"answer", 0, 0, G_OPTION_ARG_STRING, &only_answer,
     "try only this answer: starter, model or a name in answers.yaml", "NAME"},
    {"verbose", 'v', 0, G_OPTION_ARG_NONE, &verbose, "show what each answer got", NULL},
    {"json", 0, 0, G_OPTION_ARG_NONE, &as_json,
     "print a report as JSON, with what the GPU and the sanitizer saw", NULL},
    G_OPTION_ENTRY_NULL,
};

typedef struct {
    json_t *report;
    int held, refuted, unchecked;
} VerifyTotals;

static void print_line(const char *format, ...) G_GNUC_PRINTF(1, 2);
static void print_line(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *line = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_auto(GStrv) parts = g_strsplit(line, "\n", -1);
    for (char **part = parts; *part; part++) {
        g_autofree char *visible = text_visible(*part);
        printf("%s%s\n", part == parts ? "" : "        ", visible);
    }
    fflush(stdout);
}

static char *gpu_words(const GpuPart *gpu)
{
    if (gpu->status == GPU_NOT_LAUNCHED)
        return g_strdup("; not launched on the GPU");
    if (gpu->status != GPU_RAN)
        return g_strdup("");
    return g_strdup_printf("; wrong in %d of %d runs on the %s, sanitizer %s", gpu->wrong_runs, gpu->runs,
                           gpu->device,
                           gpu->sanitizer == SANITIZER_REPORTED ? gpu->sanitizer_detail
                           : gpu->sanitizer == SANITIZER_CLEAN  ? "clean"
                                                                : "not run");
}

static void print_claim(const Claim *claim)
{
    if (claim->complaint) {
        print_line("      %s %s", claim->name, claim->complaint);
    } else if (verbose && claim->seed == JUDGE_DEFAULT_SEED) {
        g_autofree char *kinds = error_kinds_text(claim->verdict, false);
        g_autofree char *gpu = gpu_words(&claim->verdict->gpu);
        g_autoptr(Words) ids = error_causes(claim->verdict, false);
        g_autofree char *causes = g_strjoinv(", ", (char **)words_list(ids));
        print_line("      %s: %s%s%s%s (%.2f s)", claim->name, *kinds ? kinds : "pass",
                   *causes ? "; cause " : "", causes, gpu, claim->verdict->seconds);
    }
}

static void print_verification(const Verification *verification)
{
    int counts[ROLE_WRONG + 1] = {0};
    const Claim *claims = (const Claim *)verification->claims->data;
    const Claim *end = claims ? claims + verification->claims->len : NULL;
    for (const Claim *claim = claims; claim < end; claim++)
        counts[claim->role] += claim->seed == JUDGE_DEFAULT_SEED;
    g_autofree char *gpu = claims && claims->role == ROLE_STARTER && claims->verdict
                               ? gpu_words(&claims->verdict->gpu)
                               : g_strdup("");
    print_line("%-5s %-24s %d right, %d wrong%s%s", verification_holds(verification) ? "ok" : "FAIL",
               verification->exercise->id, counts[ROLE_RIGHT], counts[ROLE_WRONG], *gpu ? "; starter" : "",
               gpu + (*gpu != '\0'));
    if (verification->complaint)
        print_line("      %s", verification->complaint);
    // One complaint for each answer: its other seeds say the same.
    g_autoptr(Words) named = words_new();
    for (const Claim *claim = claims; claim < end; claim++) {
        if (!g_strv_contains(words_list(named), claim->name))
            print_claim(claim);
        if (claim->complaint)
            words_add(named, claim->name, NULL);
    }
}

static json_t *claim_json(const Claim *claim)
{
    json_t *json = json_pack("{so ss sI so}", "name", json_text(claim->name), "role", role_name(claim->role),
                             "seed", (json_int_t)claim->seed, "complaint",
                             claim->complaint ? json_text(claim->complaint) : json_null());
    json_auto_t *verdict = claim->verdict ? verdict_to_json(claim->verdict) : NULL;
    for (const char *const *key =
             (const char *[]){"verdict", "results_right", "gpu", "judges", "review", "seconds", NULL};
         *key; key++)
        json_object_set(json, *key, json_object_get(verdict, *key));
    g_autofree char *roots = claim->verdict ? error_kinds_text(claim->verdict, true) : g_strdup("");
    g_auto(GStrv) kinds = g_strsplit(roots, ", ", -1);
    g_autoptr(Words) causes = claim->verdict ? error_causes(claim->verdict, true) : words_new();
    json_object_set_new(json, "root_causes", json_texts((const char *const *)kinds));
    json_object_set_new(json, "causes", json_texts(words_list(causes)));
    return json;
}

static json_t *verification_json(const Verification *verification)
{
    json_t *answers = json_array();
    for (guint i = 0; i < verification->claims->len; i++)
        json_array_append_new(answers, claim_json(&g_array_index(verification->claims, Claim, i)));
    return json_pack("{ss sb so so}", "id", verification->exercise->id, "holds",
                     verification_holds(verification), "complaint",
                     verification->complaint ? json_text(verification->complaint) : json_null(), "answers",
                     answers);
}

// As opposed to one that only could not be completed.
static bool is_refuted(const Verification *verification)
{
    for (guint i = 0; i < verification->claims->len; i++) {
        const Claim *claim = &g_array_index(verification->claims, Claim, i);
        if (claim->complaint && (!claim->verdict || !claim->verdict->problem || claim->verdict->broken_setup))
            return true;
    }
    return verification->complaint != NULL;
}

static void take_verification(const Verification *verification, void *data)
{
    VerifyTotals *totals = data;
    ++*(verification_holds(verification) ? &totals->held
        : is_refuted(verification)       ? &totals->refuted
                                         : &totals->unchecked);
    if (as_json)
        json_array_append_new(totals->report, verification_json(verification));
    else
        print_verification(verification);
}

static GPtrArray *chosen_exercises(Invocation *invocation)
{
    const Book *book = cli_book(invocation);
    if (!book || invocation->operand_count == 0)
        return book ? g_ptr_array_ref(book->exercises) : NULL;
    g_autoptr(GPtrArray) chosen = g_ptr_array_new();
    for (char **id = invocation->operands; *id; id++) {
        const Exercise *exercise = cli_exercise(invocation, *id);
        if (!exercise)
            return NULL;
        g_ptr_array_add(chosen, (void *)exercise);
    }
    return g_steal_pointer(&chosen);
}

static ExitStatus run(Invocation *invocation)
{
    if (jobs < 0 || jobs > MAX_JOBS || seeds < 1 || seeds > MAX_SEEDS)
        return cli_error("--jobs takes a number from 1 to %d, and --seeds one from 1 to %d", MAX_JOBS,
                         MAX_SEEDS);
    g_autoptr(GPtrArray) exercises = chosen_exercises(invocation);
    if (!exercises)
        return STATUS_ERROR;
    g_autoptr(GError) error = NULL;
    judge_options.one_at_a_time = true;
    g_autoptr(Judge) judge = judge_new(&judge_options, &error);
    if (!judge)
        return cli_error("%s", error->message);

    json_auto_t *report = json_array();
    VerifyTotals totals = {report, 0, 0, 0};
    verify_exercises(judge, exercises,
                     &(VerifyOptions){seeds, jobs ? jobs : (int)g_get_num_processors(), only_answer,
                                      take_verification, &totals});
    json_auto_t *whole =
        json_pack("{si ss sO}", "schema", 1, "toolchain", judge_toolchain(judge), "exercises", report);
    if (as_json)
        judging_print_json(whole);
    else
        printf("%d of %u exercises verified, with %s.\n", totals.held, exercises->len,
               judge_toolchain(judge));
    return totals.refuted ? STATUS_FAIL : totals.unchecked ? STATUS_UNCHECKED : STATUS_PASS;
}

const Command command_verify = {
    .summary = "prove that exercises do what they claim (for authors)",
    .usage = "[ID...] [-j N] [--seeds N] [--answer NAME] [--json]",
    .description =
        "For each exercise, or those named: the starter's root causes are exactly its stated kinds and "
        "causes, every "
        "right answer passes on several seeds, and every wrong answer fails with the kinds stated for it.\n\n"
        "Where there is a GPU, the starter and the right answers also run there.",
    .examples = {{"warpbook verify", "every exercise"},
                 {"warpbook --pack my-lab verify -v my-exercise",
                  "one of your own, showing what each answer got"},
                 {"warpbook verify --gpu=require --json",
                  "with a record of what the GPU and the sanitizer saw"}},
    .options = {options, judge_option_table},
    .operand = OPERAND_EXERCISE,
    .max_operands = ANY_NUMBER,
    .run = run,
};
